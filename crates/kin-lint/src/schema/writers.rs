//! Which atomic lists have more than one writer, read from `managedFields`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

use super::Step;
use crate::{Lint, Rule, Violation, Writers};

/// Names that the API server gives to fields whose real writer it does not know.
const SYNTHETIC_MANAGERS: [&str; 2] = ["before-first-apply", "ancient-changes"];

/// A list of a CRD whose list type is `atomic`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DeclaredAtomic {
    pub group: String,
    pub kind: String,
    pub steps: Vec<Step>,
}

impl Lint {
    /// The group and kind of each CRD that has an atomic list: the objects worth passing to
    /// [`Lint::rank_by_writers`].
    pub fn kinds_to_rank(&self) -> BTreeSet<(&str, &str)> {
        let declared = self.declared_atomic.iter().map(|list| (list.group.as_str(), list.kind.as_str()));
        self.violations.iter().filter_map(kind_of_list).chain(declared).collect()
    }

    /// Puts first the lists that several field managers write, and says who they are. Lists with several owners in one
    /// object come before those whose owner differs from object to object. A list that is atomic by choice is
    /// no violation, and gets a warning when it has several owners in one object.
    ///
    /// Each object needs only `apiVersion`, `kind` and `metadata.managedFields`. Pass all objects in one call.
    pub fn rank_by_writers<'a>(&mut self, objects: impl IntoIterator<Item = &'a Value>) {
        let mut by_kind: HashMap<(&str, &str), Vec<&Value>> = HashMap::new();
        for object in objects {
            let group = object["apiVersion"].as_str().and_then(|version| version.split_once('/'));
            if let (Some((group, _)), Some(kind)) = (group, object["kind"].as_str()) {
                by_kind.entry((group, kind)).or_default().push(object);
            }
        }
        for violation in &mut self.violations {
            let objects = kind_of_list(violation).and_then(|kind| by_kind.get(&kind));
            violation.writers = objects.zip(violation.steps.as_ref()).and_then(|(found, steps)| writers(found, steps));
        }
        for DeclaredAtomic { group, kind, steps } in self.declared_atomic.clone() {
            let found = by_kind.get(&(group.as_str(), kind.as_str())).and_then(|objects| writers(objects, &steps));
            if let Some(found) = found.filter(|found| found.shared_objects > 0) {
                let path: String = steps.iter().map(Step::written).collect();
                let message = format!("{kind}{path} of {group} is declared atomic, yet written by {found}");
                self.warn("shared_atomic_list", message);
            }
        }
        self.violations.sort_by_key(|violation| {
            Reverse(violation.writers.as_ref().map(|found| (found.shared_objects, found.managers.len(), found.objects)))
        });
    }
}

fn kind_of_list(violation: &Violation) -> Option<(&str, &str)> {
    let (group, _version) = violation.package.split_once('/')?;
    (violation.rule == Rule::ListTypeMissing && violation.steps.is_some()).then_some((group, &violation.type_name))
}

/// Versions are not told apart: managers that write one path through different versions write the same list.
fn writers(objects: &[&Value], steps: &[Step]) -> Option<Writers> {
    let mut managers = BTreeSet::new();
    let (mut written, mut shared_objects) = (0, 0);
    for object in objects {
        // One path in the schema can be many lists in an object: one in each entry of a keyed list, say.
        let mut owners: BTreeMap<Vec<&str>, BTreeSet<&str>> = BTreeMap::new();
        for entry in object["metadata"]["managedFields"].as_array().into_iter().flatten() {
            if let Some(manager) = entry["manager"].as_str().filter(|name| !SYNTHETIC_MANAGERS.contains(name)) {
                for list in owned_lists(&entry["fieldsV1"], steps) {
                    owners.entry(list).or_default().insert(manager);
                }
            }
        }
        written += usize::from(!owners.is_empty());
        shared_objects += usize::from(owners.values().any(|owners| owners.len() > 1));
        managers.extend(owners.into_values().flatten());
    }
    let managers: Vec<_> = managers.into_iter().map(String::from).collect();
    (managers.len() > 1).then_some(Writers { managers, objects: written, shared_objects })
}

/// The FieldsV1 paths in `fields` that the steps lead to.
fn owned_lists<'a>(fields: &'a Value, steps: &[Step]) -> Vec<Vec<&'a str>> {
    let mut reached = vec![(Vec::new(), fields)];
    for step in steps {
        let mut next = Vec::new();
        for (path, node) in &reached {
            for (key, child) in node.as_object().into_iter().flatten().filter(|(key, _)| step.selects(key)) {
                next.push(([path.as_slice(), &[key.as_str()]].concat(), child));
            }
        }
        reached = next;
    }
    reached.into_iter().map(|(path, _)| path).collect()
}

impl Step {
    fn selects(&self, key: &str) -> bool {
        match self {
            Self::Property(name) => key.strip_prefix("f:") == Some(name),
            Self::AnyEntry => key.starts_with("k:"),
            Self::AnyKey => key.starts_with("f:"),
        }
    }
}
