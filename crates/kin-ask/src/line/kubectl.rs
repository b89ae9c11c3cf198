//! The commands of kubectl that delete.

use super::grammar::{Parts, Shape, Table, cascade};
use super::{Act, Aim, Deletion, Kuberc, Outcome, find_command};
use crate::Which;
use crate::flags::{Filenames, Housekeeping, Manner};

const DELETING: [&str; 5] = ["delete", "replace", "apply", "drain", "debug"];

/// No alias can take the name of one of these.
const HARMLESS: &str = "__complete __completeNoDesc alpha annotate api-resources api-versions attach auth autoscale \
    certificate cluster-info completion config cordon cp create describe diff edit events exec explain expose get help \
    kustomize label logs options patch plugin port-forward proxy rollout run scale set taint top uncordon version wait";

const FILE_FLAGS: [&str; 5] = ["filename", "kubeconfig", "certificate-authority", "client-certificate", "client-key"];

pub(super) fn read(words: &[String], kuberc: &Kuberc) -> Outcome {
    let globals = Table::default().with::<Aim>().with::<Housekeeping>().and(Shape::Switch, "h|help");
    // To cobra, -A is no global flag.
    let globals = globals.without("all-namespaces");
    let Some((at, name)) = find_command(&globals, words, &DELETING)? else { return Ok(None) };
    if HARMLESS.split(' ').any(|harmless| harmless == name) {
        return Ok(None);
    }
    let (before, after) = (&words[..at], &words[at + 1..]);
    let preferred =
        if DELETING.contains(&name.as_str()) { Some(kuberc.defaults(&name)?) } else { kuberc.alias(&name)? };
    let Some(preferred) = preferred else { return Ok(None) };
    let words = [before, &preferred.prepend_args, after, &preferred.append_args].concat();
    let split = |table: Table| table.split(&[preferred.options_beside(&words, &table), words.clone()].concat());

    let globals = globals.with::<Manner>().and(Shape::Optional, "cascade").and(Shape::Single, "o|output raw");
    match preferred.name() {
        "delete" => delete(&split(globals.with::<Which>().and(Shape::Switch, "all A|all-namespaces"))),
        "replace" => replace(&split(of_writing(globals).and(Shape::Switch, "save-config"))),
        "apply" => apply(&split(
            (of_writing(globals).and(Shape::Single, "l|selector applyset"))
                .and(Shape::List, "prune-allowlist prune-whitelist")
                .and(Shape::Switch, "all force-conflicts openapi-patch overwrite prune record server-side"),
        )),
        "drain" => unpredicted(&split(globals), true, "it does not predict which Pods a drain evicts"),
        "debug" => {
            let parts = split(globals.and(Shape::Switch, "replace"));
            unpredicted(&parts, parts.is_on("replace"), "it does not read debug --replace, which deletes the Pod")
        }
        _ => Ok(None),
    }
}

/// Adds what `apply` and `replace` share.
fn of_writing(table: Table) -> Table {
    (table.with::<Filenames>().and(Shape::Optional, "validate"))
        .and(Shape::Single, "field-manager subresource template")
        .and(Shape::Switch, "allow-missing-template-keys show-managed-fields")
}

fn is_idle(parts: &Parts) -> bool {
    parts.is_on("help") || parts.is_dry_run()
}

fn delete(parts: &Parts) -> Outcome {
    parts.check()?;
    if parts.is_on("help") {
        return Ok(None);
    }
    // kubectl sends a raw DELETE even in a dry run.
    refuse_raw(parts)?;
    let selects = parts.is_on("all") || parts.value("selector").or(parts.value("field-selector")).is_some();
    let has_manifests = parts.values("filename").next().or(parts.value("kustomize")).is_some();
    // A bare kind means all of that kind to kin, and is an error to kubectl.
    let names_nothing = match &parts.operands[..] {
        [] => true,
        [word] => !word.contains('/') && !selects,
        _ => false,
    };
    if parts.is_dry_run() || (names_nothing && !has_manifests) {
        return Ok(None);
    } else if parts.operands == ["-"] {
        return Err("- is no kind".into());
    }
    let mut arguments = Table::default().with::<Which>().words_from(parts);
    arguments.extend(cascade_of(parts));
    arguments.push("--".into());
    arguments.extend(parts.operands.iter().cloned());
    deletion(parts, Act::Delete, arguments)
}

fn replace(parts: &Parts) -> Outcome {
    if !parts.is_on("force") {
        return Ok(None);
    }
    parts.check()?;
    if is_idle(parts) {
        return Ok(None);
    }
    refuse_raw(parts)?;
    let mut arguments = Table::default().with::<Filenames>().words_from(parts);
    arguments.extend(cascade_of(parts));
    arguments.push("--recreate".into());
    deletion(parts, Act::Delete, arguments)
}

fn apply(parts: &Parts) -> Outcome {
    if !parts.is_on("force") && !parts.is_on("prune") {
        return Ok(None);
    }
    parts.check()?;
    if is_idle(parts) {
        return Ok(None);
    }
    let mut arguments = Table::default().with::<Filenames>().and(Shape::Single, "field-manager").words_from(parts);
    arguments.extend(cascade_of(parts));
    let selector = parts.value("selector").map(|selector| format!("--selector={selector}"));
    match parts.value("applyset") {
        _ if !parts.is_on("prune") => arguments.extend(["--no-prune".into()].into_iter().chain(selector)),
        Some(parent) if parent.contains('/') => arguments.push(format!("--prune={parent}")),
        Some(name) => arguments.push(format!("--prune=secret/{name}")),
        None => {
            arguments.extend(["--prune".into(), selector.unwrap_or("--selector=".into())]);
            let kinds = parts.values("prune-allowlist").chain(parts.values("prune-whitelist"));
            arguments.extend(kinds.map(|kind| format!("--prune-allowlist={kind}")));
        }
    }
    deletion(parts, Act::Apply, arguments)
}

fn unpredicted(parts: &Parts, deletes: bool, why: &str) -> Outcome {
    if deletes && !is_idle(parts) { Err(why.into()) } else { Ok(None) }
}

fn refuse_raw(parts: &Parts) -> Result<(), String> {
    parts.value("raw").map_or(Ok(()), |_| Err("it does not read --raw".into()))
}

fn cascade_of(parts: &Parts) -> Option<String> {
    parts.value("cascade").map(|policy| format!("--cascade={}", cascade(policy)))
}

fn deletion(parts: &Parts, act: Act, arguments: Vec<String>) -> Outcome {
    let files = FILE_FLAGS.iter().flat_map(|flag| parts.values(flag));
    let inputs = files.flat_map(|names| names.split(',')).map(String::from).collect();
    Ok(Some(Deletion { act, arguments, aim: Aim::of(parts)?, inputs, skips_hooks: false }))
}
