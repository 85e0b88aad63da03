//! `hookwright probe`: shows what an agent really sends to hooks.

mod show;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::Context;
use hookwright_rules::nearest;
use jiff::SignedDuration;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use self::show::Screen;
use super::hook;
use crate::agents::{Agent, Scope};
use crate::cli::{Global, Status};
use crate::probe::{self, Probe, Site};

const POLL: Duration = Duration::from_millis(100);

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The agent to listen to
    #[arg(value_enum, required_unless_present_any = ["clean", "record"])]
    agent: Option<Agent>,
    /// Only this event, by the agent's own name; may be repeated [default: those that rules act on]
    #[arg(long = "event", value_name = "EVENT")]
    events: Vec<String>,
    /// Stop after this long
    #[arg(long = "for", value_name = "TIME", default_value = "10m", value_parser = crate::time::duration)]
    duration: SignedDuration,
    /// Whose settings get the recording hook
    #[arg(long, value_enum, default_value_t = Scope::User)]
    scope: Scope,
    /// Only remove what a probe that was killed left behind
    #[arg(long, conflicts_with = "agent")]
    clean: bool,
    /// What the recording hook runs.
    #[arg(long, hide = true, num_args = 2, value_names = ["FILE", "EVENT"])]
    record: Vec<String>,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    if let [file, event] = &args.record[..] {
        let input = hook::read_input().unwrap_or_else(|why| format!("Not shown: {why}.").into());
        return probe::record(Path::new(file), event, &input).map(|()| Status::Holds);
    }
    let places = global.places()?;
    let stop = stop_signal()?;
    let swept = probe::sweep(&places)?;
    show::swept(&swept, args.clean, &places);
    let Some(agent) = args.agent else { return Ok(Status::Holds) };

    let events = events(agent, &args.events)?;
    let mut probe = Probe::start(Site::new(agent, args.scope, &places), &events, &places)?;
    let mut screen = Screen::new(agent, args.scope, &events, global.json, &places);
    screen.begin(probe.site(), args.duration);
    let watched = watch(&mut probe, &mut screen, args.duration.unsigned_abs(), &stop);
    probe.finish(&places)?;
    watched?;
    Ok(screen.end())
}

fn events(agent: Agent, named: &[String]) -> anyhow::Result<Vec<&'static str>> {
    let known = |name: &String| {
        agent.event_names().find(|known| known == name).with_context(|| {
            let all = || agent.event_names().collect::<Vec<_>>().join(", ");
            let hint = nearest(name, agent.event_names())
                .map_or_else(|| format!("it has {}", all()), |it| format!("did you mean `{it}`?"));
            format!("{} has no event `{name}`; {hint}", agent.title())
        })
    };
    let mut events: Vec<_> = match named {
        [] => agent.profile().events.iter().map(|row| row.name).collect(),
        named => named.iter().map(known).collect::<Result<_, _>>()?,
    };
    events.sort_unstable();
    events.dedup();
    Ok(events)
}

/// Set by a signal. A second Ctrl-C has its usual effect.
fn stop_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register_conditional_default(SIGINT, Arc::clone(&stop))?;
    for signal in [SIGHUP, SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

fn watch(
    probe: &mut Probe,
    screen: &mut Screen<'_>,
    duration: Duration,
    stop: &AtomicBool,
) -> anyhow::Result<()> {
    let started = Instant::now();
    loop {
        let is_over = stop.load(Ordering::SeqCst) || started.elapsed() >= duration;
        while let Some(arrival) = probe.arrival()? {
            screen.show(arrival)?;
        }
        if is_over {
            return Ok(());
        }
        thread::sleep(POLL);
    }
}
