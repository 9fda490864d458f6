//! Many inputs at once.

use crate::sandbox::{GLIDER, Sandbox};
use hashlife::Pattern;

/// A row of so many cells.
fn row(cells: usize) -> String {
    format!("x = {cells}, y = 1\n{cells}o!\n")
}

fn population(sandbox: &Sandbox, file: &str) -> usize {
    sandbox.load(file).population().try_into().unwrap()
}

#[test]
#[cfg(unix)]
fn a_batch_goes_on_past_bad_files() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.rle", row(1));
    sandbox.write("in/bad.rle", "<html><body>Not found</body></html>\n");
    sandbox.write("in/deep/b.cells", "OO\n");
    sandbox.write("in/README.md", "Not a pattern.");
    sandbox.write("in/.hidden.rle", "Nor this.");
    sandbox.write("none/README.md", "");
    std::os::unix::fs::symlink("..", sandbox.path("in/deep/loop")).unwrap();
    insta::assert_snapshot!(sandbox.transcript(
        "convert in g.rle --out-dir out --format mc.gz --json
        info in
        info g.rle missing.rle --json
        info none
        info - -"
    ));
    assert_eq!(sandbox.list("out"), ["a.mc.gz", "deep", "g.mc.gz"]);
    assert_eq!(population(&sandbox, "out/deep/b.mc.gz"), 2);
}

#[test]
fn two_inputs_never_share_an_output() {
    let sandbox = Sandbox::new();
    let inputs = ["a/x.rle", "b/x.rle", "b/X.txt", "b/x-2.rle"];
    for (cells, name) in (1..).zip(inputs) {
        sandbox.write(name, row(cells));
    }
    let ended = sandbox.run(&format!(
        "convert {} --out-dir out -f mc --json",
        inputs.join(" ")
    ));
    let lines = ended.exits(0).says("is taken").json();
    let outputs = lines.iter().map(|line| line["output"].as_str().unwrap());
    assert_eq!(
        Vec::from_iter(outputs.map(|file| population(&sandbox, file))),
        [1, 2, 3, 4]
    );
}

#[test]
fn an_output_never_replaces_another_input() {
    let sandbox = Sandbox::new();
    sandbox.write("g.cells", "OO\n");
    sandbox.run("convert . --out-dir . --format rle").exits(0);
    assert_eq!(sandbox.list(""), ["g-2.rle", "g.cells", "g.rle"]);
    assert_eq!(sandbox.load("g.rle"), GLIDER.parse::<Pattern>().unwrap());
    assert_eq!(population(&sandbox, "g-2.rle"), 2);
}

#[test]
fn results_inside_the_input_folder_are_not_converted_again() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.run("convert . --out-dir out --format mc").exits(0);
        assert_eq!(sandbox.list("out"), ["g.mc"]);
    }
}

#[test]
fn lines_come_in_order_at_any_thread_count() {
    let sandbox = Sandbox::new();
    for cells in 100..200 {
        sandbox.write(&format!("in/{cells}.rle"), row(cells));
    }
    for threads in [1, 7] {
        let lines = sandbox
            .run(&format!("info in --json --threads {threads}"))
            .exits(0)
            .json();
        let found = lines
            .iter()
            .map(|line| line["population"].as_str().unwrap().parse().unwrap());
        assert_eq!(found.collect::<Vec<usize>>(), Vec::from_iter(100..200));
    }
}

#[test]
#[cfg(unix)]
fn a_folder_that_is_named_may_be_hidden_or_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write(".hidden/deep/a.rle", row(3));
    sandbox.write(".hidden/.git/b.rle", row(4));
    std::os::unix::fs::symlink(".hidden", sandbox.path("link")).unwrap();
    for folder in [".hidden", "link"] {
        let ended = sandbox.run(&format!("info {folder} --json")).exits(0);
        assert_eq!(ended.field("file"), format!("{folder}/deep/a.rle"));
    }
}
