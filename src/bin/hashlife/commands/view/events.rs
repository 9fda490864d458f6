//! What the other threads tell the one that draws.

use crate::process::failure::{Failure, Result};
use ratatui::crossterm::event;
use std::io;
use std::sync::mpsc::Sender;
use std::thread;

/// A message from another thread.
pub enum Event {
    Input(io::Result<event::Event>),
    Saved(Result<String>),
}

pub fn spawn(work: impl FnOnce() + Send + 'static) -> Result<()> {
    let spawned = thread::Builder::new().spawn(work);
    spawned
        .map(drop)
        .map_err(|error| Failure::new(format!("cannot start a thread: {error}")))
}

/// Starts the thread that reads the keyboard and the mouse.
pub fn read_input(sender: Sender<Event>) -> Result<()> {
    spawn(move || {
        loop {
            let input = event::read();
            let failed = input.is_err();
            if sender.send(Event::Input(input)).is_err() || failed {
                return;
            }
        }
    })
}
