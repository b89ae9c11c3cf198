//! Whatever a cluster says stays text, in every format.

use std::process::Stdio;

use kin_testbed::Build;
use kin_testbed::build::{config_map, object};
use serde_json::{Value, json};

use crate::support::{EXAMPLE, command, kin, kin_on};

const HOSTILE: &str = "\u{1b}[2J\u{9b}\u{202e}\r\n\"];x->y[\\<b>&amp;`%%{init}%%";

/// With the text in every place that some format prints.
fn family(text: &str) -> [Value; 2] {
    let status = json!({"status": {"conditions": [{"type": "Ready", "status": text, "reason": text}]}});
    let owner = object("example.com/v1", text, text, text).with_uid(text).with_finalizer(text).with_label(text, text);
    let unserved = json!({"apiVersion": format!("{text}/v1"), "kind": text, "name": text, "uid": "u"});
    [config_map(text, "child").owned_by(&owner).with_reference(unserved), owner.with(status)]
}

#[test]
fn a_terminal_is_sent_nothing_that_it_would_obey() {
    for args in
        ["show", "tree -o wide --show-labels", "tree --up", "tree --no-headers", "tree -o dot", "tree -o mermaid"]
    {
        // With colour off, escape sequences would be stripped on the way out, and hide the fault.
        let print = |text| kin_on(&family(text), &format!("{args} -A --complete --color always"));
        let (hostile, harmless) = (print(HOSTILE), print("Harmless"));
        let printed = hostile.stdout.clone() + &hostile.stderr;
        assert!(printed.contains("2J"), "{args}: {printed}");
        assert!(!printed.contains("\u{1b}[2J") && !printed.contains(['\u{9b}', '\u{202e}', '\r']), "{args}: {printed}");
        assert_eq!(hostile.stdout.lines().count(), harmless.stdout.lines().count(), "{args}");
    }
}

#[test]
fn a_name_cannot_leave_its_label_in_a_diagram() {
    let owner = config_map("n", "\"];x->y[\\<b>&`www.a");
    let objects = [config_map("n", "child").owned_by(&owner), owner];
    insta::assert_snapshot!(kin_on(&objects, "tree --complete -o dot").stdout, @r#"
    digraph kin {
      rankdir=LR
      label="From -"
      node [shape=box, style=rounded, fontname="sans-serif"]
      n0 [label="ConfigMap/\"];x->y[\\<b>&amp;`www.a\nn"]
      n1 [label="ConfigMap/child\nn"]
      n0 -> n1
    }
    "#);
    insta::assert_snapshot!(kin_on(&objects, "tree --complete -o mermaid").stdout, @r#"
    flowchart LR
      n0["ConfigMap/#34;#93;#59;x-#62;y#91;#92;#60;b#62;#38;#96;www#46;a<br>n"]
      n1["ConfigMap/child<br>n"]
      n0 --> n1
      caption>"From -"]
    "#);
}

#[test]
fn yaml_holds_what_json_holds() {
    for text in [HOSTILE, "no", "null", "0755", "1e3", "a: b", "- a", " a "] {
        let print = |format| kin_on(&family(text), &format!("show -A -o {format}"));
        assert_eq!(serde_saphyr::from_str::<Value>(&print("yaml").stdout).unwrap(), print("json").json(), "{text:?}");
    }
}

#[test]
fn every_format_carries_the_gaps() {
    for args in ["show", "tree", "tree -o wide", "tree -o dot", "tree -o mermaid"] {
        let printed = kin(&format!("{args} deploy/web --from examples/shop.yaml")).stdout;
        assert!(printed.contains("whatever the files leave out"), "{args}: {printed}");
    }
}

#[test]
fn columns_line_up_under_wide_letters() {
    let printed = kin_on(&[config_map("n", "設定"), config_map("n", "abcd")], "tree --no-headers").stdout;
    assert_eq!(printed, "n  ConfigMap/abcd  -  -  -  -\nn  ConfigMap/設定  -  -  -  -\n");
}

#[test]
fn a_pipe_gets_colour_only_when_asked() {
    let has_colour = |flag| kin(&format!("tree deploy/web {flag} {EXAMPLE}")).stdout.contains('\u{1b}');
    assert_eq!(["", "-c never", "-c always"].map(has_colour), [false, false, true]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for format in ["text", "json", "yaml", "dot"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut tree = command(&format!("tree -A -o {format} {EXAMPLE}"));
        let output = tree.stdin(Stdio::null()).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{format}");
    }
}
