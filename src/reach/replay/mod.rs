//! Shares the transcripts out among threads.

mod claims;
mod player;
mod rules;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use hookwright_rules::Memory;
use jiff::Timestamp;
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::Query;
use super::site::Site;
use super::tally::Tally;
use crate::history::{Found, Moment, Skipped, Take, Transcript};
use crate::places::Places;
use claims::Claims;
use player::Player;
pub use rules::Rules;

/// Each thread may hold a line of many megabytes, so more of them cost memory.
const MOST_THREADS: usize = 8;

/// A marker, and when it was set.
type Marker = (Option<Timestamp>, Memory);

/// What the threads of one replay share.
struct Stage<'a> {
    rules: Rules,
    query: &'a Query,
    tally: Mutex<Tally>,
    claims: Mutex<Claims>,
    /// By session, for its subagents to find.
    markers: Mutex<HashMap<String, Vec<Marker>>>,
    /// A larger transcript would keep the other threads waiting.
    fair_share: u64,
}

pub fn run(
    Found { mut transcripts, unreadable }: Found,
    places: &Places,
    roots: &[PathBuf],
    rules: Rules,
    query: &Query,
) -> anyhow::Result<Tally> {
    let bytes = transcripts.iter().map(|transcript| transcript.bytes).sum();
    query.progress.iter().for_each(|bar| bar.set_length(bytes));
    let tally =
        Tally { transcripts: transcripts.len() as u64, bytes, unreadable, ..Tally::default() };
    let threads = rayon::current_num_threads().min(MOST_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let fair_share = bytes / threads as u64;
    let (claims, markers) = Default::default();
    let stage = Stage { rules, query, tally: tally.into(), claims, markers, fair_share };
    transcripts.sort_by_key(|transcript| Reverse(transcript.bytes));
    // Sessions that start in one folder share what is worked out about it.
    let mut sites = HashMap::new();
    for transcript in &transcripts {
        sites.entry(&transcript.folder).or_insert_with(|| Site::of(transcript, places, roots));
    }
    for subagents in [false, true] {
        let batch = transcripts.iter().filter(|transcript| transcript.subagent == subagents);
        let play = |transcript: &Transcript| stage.play(transcript, &sites[&transcript.folder]);
        pool.install(|| batch.par_bridge().for_each(play));
    }
    let Claims { repeated, span, .. } = *lock(&stage.claims);
    Ok(Tally { repeated, span, ..std::mem::take(&mut lock(&stage.tally)) })
}

impl Stage<'_> {
    fn play(&self, transcript: &Transcript, site: &Site) {
        let mut player = Player::new(self, site, transcript.subagent);
        let mut take = |moments: &mut Vec<Moment>, bytes| {
            let claims = lock(&self.claims).claim_all(moments, self.query.since);
            moments.iter_mut().zip(claims).for_each(|(moment, claim)| player.play(moment, claim));
            self.query.progress.iter().for_each(|bar| bar.inc(bytes));
        };
        let read = if transcript.bytes > self.fair_share {
            read_ahead(transcript, site, &mut take)
        } else {
            transcript.read(&site.places.root, &mut take)
        };
        let mut tally = player.finish();
        match read {
            Ok(skipped) => tally.skipped += skipped,
            Err(error) => tally.unreadable.push((transcript.path.clone(), error.to_string())),
        }
        lock(&self.tally).add(tally);
    }
}

/// Parses on a second thread while this one judges.
fn read_ahead(transcript: &Transcript, site: &Site, take: Take<'_>) -> anyhow::Result<Skipped> {
    let (sender, batches) = mpsc::sync_channel(2);
    // Each batch goes back to be freed, or the two threads would fight over the allocator's lock.
    let (give_back, played) = mpsc::channel();
    thread::scope(|scope| {
        let reader = scope.spawn(move || {
            transcript.read(&site.places.root, &mut |moments, bytes| {
                let _ = sender.send((std::mem::take(moments), bytes));
                played.try_iter().for_each(drop);
            })
        });
        for (mut moments, bytes) in batches {
            take(&mut moments, bytes);
            let _ = give_back.send(moments);
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// A panic in another thread ends the whole replay, so poisoning needs no handling here.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
