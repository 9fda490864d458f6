//! The library's own entry points for what the command does with inputs and checkpoints.

use crate::sandbox::Sandbox;
use hashlife::{Checkpoint, ErrorKind, Input, Pattern, ReadOptions, Reason, Universe};
use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

#[test]
fn an_input_that_names_nothing_says_why() {
    let sandbox = Sandbox::new();
    let load = |input: Input| input.load(&ReadOptions::new()).unwrap_err();
    let unknown = load(Input::new("nonesuch"));
    assert_eq!(unknown.reason(), Some(&Reason::UnknownInput));
    assert_eq!(unknown.io_kind(), Some(io::ErrorKind::NotFound));
    // With a folder before it, a built-in name can only be a file.
    let misplaced = Input::new(sandbox.path("gosper.rle"));
    assert!(misplaced.built_in().is_none());
    assert_eq!(load(misplaced).reason(), None);
    let folder = load(Input::new(sandbox.path("")));
    assert_eq!(folder.io_kind(), Some(io::ErrorKind::IsADirectory));
}

/// Runs endless chaos until a periodic save has been tried, and gives the outcome of that.
fn first_save(checkpoint: impl FnOnce(&Pattern) -> Checkpoint) -> hashlife::Result<Pattern> {
    let start: Pattern = "x = 7, y = 3, rule = B34/S0234:T200,200\nbo$3bo$2o2b3o!".parse()?;
    let mut checkpoint = checkpoint(&start).every(Duration::ZERO);
    let mut universe = Universe::new(&start)?;
    let mut first = None;
    let run = universe.advance_with(u64::MAX, |progress| {
        let saved = checkpoint.save_if_due(progress);
        if let Ok(false) = saved {
            assert_eq!(progress.generation(), start.generation());
            return ControlFlow::Continue(());
        }
        first = Some(saved.map(|_| progress.pattern()));
        ControlFlow::Break(())
    });
    assert_eq!(run.unwrap_err().kind(), ErrorKind::Cancelled);
    first.unwrap()
}

#[test]
fn a_checkpoint_saves_the_first_new_generation_or_says_why_not() {
    let sandbox = Sandbox::new();
    let saved =
        first_save(|start| Checkpoint::new(sandbox.path("a.mc.gz"), start).unwrap()).unwrap();
    let loaded = sandbox.load("a.mc.gz");
    assert!(loaded == saved && loaded.generation() == saved.generation());
    assert!(*saved.generation() > 0u32.into());

    let failed = first_save(|start| {
        sandbox.write("gone/file", "");
        let checkpoint = Checkpoint::new(sandbox.path("gone/a.mc"), start).unwrap();
        std::fs::remove_dir_all(sandbox.path("gone")).unwrap();
        checkpoint
    });
    assert_eq!(failed.unwrap_err().kind(), ErrorKind::Io);

    let misnamed = Checkpoint::new(sandbox.path("a.rle"), &saved).unwrap_err();
    assert_eq!(misnamed.reason(), Some(&Reason::NotMacrocell));
}
