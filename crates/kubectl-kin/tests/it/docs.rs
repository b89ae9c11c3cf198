//! Runs the examples in the README and the docs: each `$ kin …` in a `console` block that names a file in `examples/`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A line of its own that stands for any lines left out.
const ELLIPSIS: &str = "…";

#[derive(Debug, PartialEq)]
struct Example {
    line: usize,
    command: String,
    output: Vec<String>,
}

#[test]
fn every_example_prints_what_its_page_says() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut pages: Vec<PathBuf> = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.push(root.join("README.md"));
    let (mut ran, mut failures) = (0, Vec::new());
    for page in pages {
        // An example may write a file, and a later one on the page may read it.
        let folder = TempDir::new().unwrap();
        copy(&root.join("examples"), &folder.path().join("examples"));
        for example in examples(&fs::read_to_string(&page).unwrap()).iter().filter(|example| is_runnable(example)) {
            let printed = run(&example.command, folder.path());
            ran += 1;
            if !fits(&example.output, &printed) {
                let name = page.file_name().unwrap().display();
                failures.push(format!("{name}:{}: `{}` now prints:\n{printed}", example.line, example.command));
            }
        }
    }
    assert!(ran > 0, "no example was found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// A server never ends.
fn is_runnable(example: &Example) -> bool {
    let command = &example.command;
    command.starts_with("kin ") && command.contains("examples/") && !command.starts_with("kin serve")
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut in_block, mut in_example) = (Vec::<Example>::new(), false, false);
    for (at, line) in page.lines().enumerate() {
        if line.starts_with("```") {
            in_block = line == "```console";
            in_example = false;
        } else if let Some(command) = line.strip_prefix("$ ").filter(|_| in_block) {
            examples.push(Example { line: at + 1, command: command.into(), output: Vec::new() });
            in_example = true;
        } else if let Some(example) = examples.last_mut().filter(|_| in_example) {
            if example.command.ends_with('\\') {
                example.command += &format!("\n{line}");
            } else {
                example.output.push(line.into());
            }
        }
    }
    examples
}

/// Standard output and standard error together, as a terminal shows them.
fn run(line: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_kin")).parent().unwrap();
    let transcript = folder.join(".transcript");
    let file = File::create(&transcript).unwrap();
    let mut shell = Command::new("/bin/sh");
    kin_testbed::isolate(shell.env_clear());
    shell.env("PATH", format!("{}:/usr/bin:/bin", binaries.display())).env("TZ", "UTC");
    shell.args(["-c", line]).current_dir(folder).stdin(Stdio::null());
    let mut child = shell.stdout(file.try_clone().unwrap()).stderr(file).spawn().unwrap();
    kin_testbed::until(&format!("`{line}` has ended"), || child.try_wait().unwrap().is_some());
    child.wait().unwrap();
    fs::read_to_string(transcript).unwrap()
}

fn fits(expected: &[String], printed: &str) -> bool {
    let expected = expected.join("\n");
    let [expected, printed] =
        [&*expected, printed].map(|text| text.trim_end().lines().map(ageless).collect::<Vec<_>>());
    let mut parts = expected.split(|line| line.trim_start() == ELLIPSIS);
    let Some(mut rest) = printed.strip_prefix(parts.next().unwrap()) else { return false };
    let Some(last) = parts.next_back() else { return rest.is_empty() };
    for part in parts.filter(|part| !part.is_empty()) {
        let Some(at) = rest.windows(part.len()).position(|window| window == part) else { return false };
        rest = &rest[at + part.len()..];
    }
    rest.ends_with(last)
}

/// Masks each age, such as `12d`, with the padding that depends on its width.
fn ageless(line: &str) -> String {
    let is_age = |word: &str| word.strip_suffix(['s', 'm', 'h', 'd', 'y']).is_some_and(|n| n.parse::<u64>().is_ok());
    let mut words: Vec<&str> = Vec::new();
    for word in line.trim_end().split(' ') {
        if is_age(word.trim_matches(['(', ')', ',', '.', ':', ';'])) {
            words.push("AGE");
        } else if !word.is_empty() || words.last() != Some(&"AGE") {
            words.push(word);
        }
    }
    words.join(" ")
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            copy(&entry.path(), &to.join(entry.file_name()));
        }
    } else {
        fs::copy(from, to).unwrap();
    }
}

#[test]
fn an_example_may_leave_out_lines_and_grow_older_but_not_change() {
    let fits = |expected: &str, printed| fits(&expected.lines().map(String::from).collect::<Vec<_>>(), printed);
    assert!(fits("a\n…\nc\n…\ne", "a\nb\nc\nd\nd\ne\n"));
    assert!(fits("…\nPod/a  9d    owner", "NAME\nPod/a  120d  owner\n"));
    for changed in ["a\nb\n", "a\nb\nc\nd\n", "z\na\nc\n", "a\nb\n c\n"] {
        assert!(!fits("a\n…\nc", changed), "{changed}");
    }
    assert!(!fits("a", "a\nb\n"));
}

#[test]
fn only_console_blocks_hold_examples() {
    let page = "```sh\n$ kin a\n```\n```console\n$ kin b \\\n  c\nout\n$ kin d\n```\nprose\n";
    let expected = [
        Example { line: 5, command: "kin b \\\n  c".into(), output: vec!["out".into()] },
        Example { line: 8, command: "kin d".into(), output: Vec::new() },
    ];
    assert_eq!(examples(page), expected);
}
