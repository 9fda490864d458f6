//! Times loading and converting files, beside `bgolly` if it is installed.
//!
//! ```sh
//! cargo bench --bench formats                  # a generated pattern of 12 million cells
//! cargo bench --bench formats -- big.mc.gz     # any two-state pattern
//! ```
//!
//! Each job is done on the pattern, and on one ten times as large. It runs in a process of its
//! own, so that its peak memory can be seen, and the best of a few runs is shown.

use hashlife::{BigInt, Pattern, Symmetry};
use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// A job is run up to three times, but not again once it has taken this long.
const MAX_REPEAT_TIME: Duration = Duration::from_secs(3);

fn main() -> Result<()> {
    let words: Vec<String> = env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    match &words[..] {
        [flag, files @ ..] if flag == "--job" => job(files),
        [file] => compare(Pattern::load(file)?),
        [] => compare(generated()),
        _ => Err("expected at most one pattern file".into()),
    }
}

/// Loads one file, saves any others, and prints the peak memory in KiB where that is known.
fn job(files: &[String]) -> Result<()> {
    let pattern = Pattern::load(&files[0])?;
    files[1..].iter().try_for_each(|file| pattern.save(file))?;
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    print!("{}", peak.unwrap_or("").trim_end_matches("kB").trim());
    Ok(())
}

/// A tall pattern of small objects, which recur in groups as those of an engineered one do.
fn generated() -> Pattern {
    let objects = [
        "2o$2o!",
        "bo$2bo$3o!",
        "b2o$o2bo$b2o!",
        "bo2bo$o$o3bo$4o!",
        "3o!",
    ];
    let cells = |text: &str| -> Vec<(i64, i64)> {
        let pattern: Pattern = text.parse().expect("these are valid");
        let small = |value: BigInt| i64::try_from(value).expect("these are small");
        pattern
            .cells()
            .map(|(at, _)| (small(at.x), small(at.y)))
            .collect()
    };
    let objects = objects.map(cells);
    let mut seed = 1u64;
    let mut random = move |below: i64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as i64 % below
    };
    let mut group = |_| -> Vec<(i64, i64)> {
        let object = |_| {
            let (left, top, object) = (random(59), random(59), &objects[random(5) as usize]);
            object.iter().map(move |(x, y)| (left + x, top + y))
        };
        (0..12).flat_map(object).collect()
    };
    let groups: Vec<Vec<(i64, i64)>> = (0..25_000).map(&mut group).collect();
    Pattern::from_coordinates((0..220_000).flat_map(|n| {
        let group = &groups[random(25_000) as usize];
        group
            .iter()
            .map(move |(x, y)| (n % 64 * 64 + x, n / 64 * 64 + y))
    }))
}

/// Ten copies, one below another, each placed so that it shares few nodes with the rest.
fn tenfold(pattern: &Pattern) -> Pattern {
    let height = pattern
        .bounds()
        .map(|bounds| bounds.height)
        .unwrap_or_default();
    let mirrored = pattern.transform(Symmetry::FlipX);
    (1..10u32).fold(pattern.clone(), |all, n| {
        let copy = if n % 2 == 0 { pattern } else { &mirrored };
        all.union(&copy.shift((BigInt::from(n * 3), BigInt::from((&height + 1u32) * n))))
    })
}

fn compare(pattern: Pattern) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = |name: &str| folder.path().join(name);
    println!("| Size | Job | Input | Time | Peak memory | bgolly | Speed-up |");
    println!("|---|---|---|---|---|---|---|");
    for (size, pattern) in [("1×", pattern.clone()), ("10×", tenfold(&pattern))] {
        pattern.save(file("in.mc"))?;
        pattern.save(file("in.rle"))?;
        for (name, input, output) in [
            ("load macrocell", file("in.mc"), None),
            ("macrocell to RLE", file("in.mc"), Some(file("out.rle"))),
            ("RLE to macrocell", file("in.rle"), Some(file("out.mc"))),
        ] {
            let mut ours = Command::new(env::current_exe()?);
            let (time, peak) = best(ours.arg("--job").arg(&input).args(&output))?;
            if let Some(output) = &output {
                assert_eq!(Pattern::load(output)?, pattern);
            }
            let peak = peak
                .parse()
                .map_or("–".to_owned(), |kib: u64| format!("{} MiB", kib >> 10));
            let theirs = match best(&mut bgolly(&input, output.as_deref())) {
                Ok((theirs, _)) => format!("{theirs:.3} s | {:.1}×", theirs / time),
                Err(_) => "– | –".to_owned(),
            };
            let megabytes = input.metadata()?.len() as f64 / 1e6;
            println!("| {size} | {name} | {megabytes:.1} MB | {time:.3} s | {peak} | {theirs} |");
        }
    }
    Ok(())
}

fn bgolly(input: &Path, output: Option<&Path>) -> Command {
    let mut command = Command::new("bgolly");
    command.args(["-q", "-q", "-a", "HashLife", "-M", "4000", "-m", "0"]);
    if let Some(output) = output {
        command.arg("-o").arg(output);
    }
    command.arg(input).stderr(Stdio::null());
    command
}

/// The least time that a command takes, in seconds, and what it prints.
fn best(command: &mut Command) -> Result<(f64, String)> {
    let (first_start, mut least, mut printed) = (Instant::now(), f64::INFINITY, Vec::new());
    for _ in (0..3).take_while(|_| first_start.elapsed() < MAX_REPEAT_TIME) {
        let start = Instant::now();
        let output = command.output()?;
        if !output.status.success() {
            return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        (least, printed) = (least.min(start.elapsed().as_secs_f64()), output.stdout);
    }
    Ok((least, String::from_utf8_lossy(&printed).into_owned()))
}
