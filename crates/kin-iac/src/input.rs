//! Tells what an input is from its content.

use std::collections::HashSet;

use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use crate::plan::Source;
use crate::{Error, Plan, State, pulumi, terraform};

/// The size of the largest input.
pub const MAX_INPUT_BYTES: usize = 512 << 20;

const PULUMI_PLAN: &str = "`pulumi preview --json`";
const TERRAFORM_PLAN: &str = "`terraform show -json FILE`, after `terraform plan -out=FILE` (or the same with `tofu`)";

/// A recognised input.
#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "there is one for each file")]
#[non_exhaustive]
pub enum Input {
    /// A Pulumi export, checkpoint or `pulumi about` output; Terraform's `show -json` of a state, or a raw state.
    State(State),
    /// A Pulumi preview or engine event log; Terraform's `show -json` of a plan.
    Plan(Plan),
}

impl Input {
    /// The state, which for a Terraform plan is its prior state. A Pulumi preview lists too little to serve as one.
    pub fn into_state(self) -> Result<State, Error> {
        match self {
            Self::State(state) => Ok(state),
            Self::Plan(plan) if plan.source == Source::Terraform => Ok(State::new(plan.before, Vec::new())),
            Self::Plan(_) => Err(wrong_form("a Pulumi preview or event log, not a state", "`pulumi stack export`")),
        }
    }

    /// The plan, or for a state an error that names the command which writes a plan.
    pub fn into_plan(self) -> Result<Plan, Error> {
        match self {
            Self::Plan(plan) => Ok(plan),
            Self::State(state) => {
                let command = match state.all.first() {
                    Some(resource) if resource.is_pulumi() => PULUMI_PLAN,
                    Some(_) => TERRAFORM_PLAN,
                    None => "`pulumi preview --json` or `terraform show -json PLANFILE`",
                };
                Err(wrong_form("a state, not a plan", command))
            }
        }
    }
}

/// Reads a Pulumi or Terraform file in UTF-8.
///
/// `None` means that it is neither, and the caller may read it as manifests. Output that is meant for people, such as
/// that of `pulumi up --diff`, is an [`Error::WrongForm`].
pub fn read(bytes: &[u8]) -> Result<Option<Input>, Error> {
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(Error::TooLarge);
    }
    if bytes.starts_with(b"PK\x03\x04") && bytes.windows(6).any(|window| window == b"tfplan") {
        return Err(wrong_form("a binary Terraform plan", "`terraform show -json FILE` (or `tofu show -json FILE`)"));
    }
    let text = String::from_utf8_lossy(bytes);
    let text = text.trim_start_matches('\u{feff}');
    match json_reader(text) {
        Some(reader) => reader(text).map(Some),
        None if text.trim_start().starts_with('{') => Ok(None),
        None => read_text(text),
    }
}

type Reader = fn(&str) -> Result<Input, Error>;

/// Chooses by the keys of the first object. The keys before a syntax error count, so a damaged file is still known.
fn json_reader(text: &str) -> Option<Reader> {
    let mut keys = HashSet::new();
    // Events may be gathered in a list, as by `jq -s`.
    let in_list = text.trim_start().strip_prefix('[');
    let _damage_is_for_the_reader =
        serde_json::Deserializer::from_str(in_list.unwrap_or(text)).deserialize_map(Keys(&mut keys));
    let has = |key: &str| keys.contains(key);
    let any = |wanted: &[&str]| wanted.iter().any(|key| has(key));
    let is_event = has("sequence") && has("timestamp") || any(&["preludeEvent", "resourcePreEvent"]);
    Some(if any(&["apiVersion", "kind"]) || in_list.is_some() && !is_event {
        return None;
    } else if any(&["deployment", "checkpoint", "latest"]) || has("stack") && keys.len() <= 2 {
        |text| pulumi::state::read(text).map(Input::State)
    } else if has("currentStack") || has("cliAbout") || has("plugins") && has("host") {
        |text| pulumi::about::read_json(text).map(Input::State)
    } else if any(&["steps", "changeSummary", "diagnostics", "maybeCorrupt"]) && !has("format_version") {
        |text| pulumi::plan::read_preview(text).map(Input::Plan)
    } else if has("events") || is_event {
        |text| pulumi::plan::read_events(text).map(Input::Plan)
    } else if has("resourcePlans") {
        |_| Err(wrong_form("a Pulumi update plan from --save-plan", PULUMI_PLAN))
    } else if any(&["resource_changes", "planned_values", "prior_state", "errored"]) {
        |text| terraform::plan::read(text).map(Input::Plan)
    } else if has("format_version") && !any(&["valid", "provider_schemas"]) {
        |text| terraform::state::read_shown(text).map(Input::State)
    } else if has("encrypted_data") {
        |_| Err(wrong_form("an encrypted OpenTofu file", "`tofu show -json`"))
    } else if has("version") && any(&["terraform_version", "lineage", "resources"]) {
        |text| terraform::state::read_raw(text).map(Input::State)
    } else if has("@level") && has("@message") {
        |_| Err(wrong_form("the progress log of `terraform plan -json`", TERRAFORM_PLAN))
    } else {
        return None;
    })
}

struct Keys<'a>(&'a mut HashSet<String>);

impl<'de> Visitor<'de> for Keys<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            let is_manifest = key == "apiVersion";
            self.0.insert(key);
            if is_manifest {
                break;
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

fn read_text(text: &str) -> Result<Option<Input>, Error> {
    // A manifest may quote any of these forms, but only in an indented block or a comment.
    let has_manifest = self::lines(text).any(|line| line.trim_start_matches("- ").starts_with("apiVersion:"));
    let lines =
        || (1..).zip(self::lines(text)).filter(|(_, line)| !has_manifest || !line.starts_with([' ', '\t', '#']));

    if let Some(state) = pulumi::about::read_table(lines())? {
        return Ok(Some(Input::State(state)));
    }
    for (_, line) in lines() {
        let line = without_colour(line);
        let starts =
            |marks: &[&str]| marks.iter().any(|mark| line.trim_start_matches([' ', '\t', '>']).starts_with(mark));
        if starts(&["[urn=urn:pulumi:", "Previewing update (", "Previewing destroy (", "Updating (", "Destroying ("])
            || starts(&["pulumi:pulumi:Stack: (", "Previewing update of stack"])
        {
            return Err(wrong_form("Pulumi's output for people, which leaves out what kin needs", PULUMI_PLAN));
        }
        if starts(&["Terraform will perform the following", "OpenTofu will perform the following"])
            || starts(&["No changes. Your infrastructure matches"])
            || starts(&["Plan: "]) && line.contains(" to destroy")
        {
            return Err(wrong_form("Terraform's output for people, which leaves out what kin needs", TERRAFORM_PLAN));
        }
    }
    // CI wrappers and `2>&1` put lines of their own before the JSON.
    match text.find("\n{") {
        Some(end) if !has_manifest && json_reader(&text[end..]).is_some() => Err(Error::malformed(
            format!("line {}", text[..end].matches('\n').count() + 2),
            "Pulumi or Terraform JSON starts here, after other text; save the command's standard output alone",
        )),
        _ => Ok(None),
    }
}

/// Lines that end in LF, CRLF or CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn without_colour(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next();
    first.into_iter().chain(parts.map(|part| part.split_once('m').map_or(part, |(_, rest)| rest))).collect()
}

fn wrong_form(found: &'static str, command: &'static str) -> Error {
    Error::WrongForm { found, command }
}
