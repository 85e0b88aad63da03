//! The terminal screen. [`App`] turns events into state and state into a frame, and does no
//! terminal I/O of its own.

mod app;
mod draw;
mod form;
mod input;
mod item;
mod keys;
mod text;
mod trying;

use std::io::{self, Stdout};
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, DisableFocusChange, EnableBracketedPaste, EnableFocusChange,
};
use ratatui::crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

pub use app::App;

use super::Manager;

type Screen = Terminal<CrosstermBackend<Stdout>>;

pub fn run(manager: Manager) -> anyhow::Result<()> {
    let mut app = App::new(manager);
    Ok(with_screen(|screen| {
        while !app.is_done {
            // Checking a form reads files, so it waits until the keys that are queued are in.
            if !event::poll(Duration::ZERO)? {
                app.check();
                screen.draw(|frame| app.draw(frame))?;
            }
            app.handle(event::read()?);
        }
        Ok(())
    })?)
}

/// Takes over the terminal, and gives it back when `show` returns or panics, or on a signal.
pub fn with_screen(show: impl FnOnce(&mut Screen) -> io::Result<()>) -> io::Result<()> {
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let _no_more_drawing = io::stdout().lock();
            restore();
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        restore();
        report_panic(panic);
    }));
    let shown = take_over().and_then(|mut screen| show(&mut screen));
    restore();
    shown
}

fn take_over() -> io::Result<Screen> {
    enable_raw_mode()?;
    // Pasted text must not be taken for keys: it may hold a `d` and a `y`.
    execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste, EnableFocusChange)?;
    Terminal::new(CrosstermBackend::new(io::stdout()))
}

/// A terminal that has gone away needs no restoring, so errors are dropped.
fn restore() {
    _ = execute!(
        io::stdout(),
        DisableFocusChange,
        DisableBracketedPaste,
        LeaveAlternateScreen,
        cursor::Show
    );
    _ = disable_raw_mode();
}
