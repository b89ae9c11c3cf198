//! The kinds that a cluster serves.

mod names;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::group_kind::{GroupKind, Str};
use super::identity::Ref;
use super::kinds;
pub(crate) use names::closest;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KindInfo {
    #[serde(flatten)]
    pub kind: GroupKind,
    pub plural: Str,
    pub singular: Str,
    pub short_names: Vec<Str>,
    /// The sets of kinds that it belongs to, such as `all`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub categories: Vec<Str>,
    /// The preferred version comes first.
    pub versions: Vec<Str>,
    /// No version but these is served. A dump's objects show some versions, never all.
    pub versions_known: bool,
    pub namespaced: bool,
    /// It has both `list` and `watch`.
    pub watchable: bool,
}

impl KindInfo {
    /// A watchable kind with the names that Kubernetes would guess for it.
    pub fn new(kind: GroupKind, version: &str, namespaced: bool) -> Self {
        let singular = kind.kind.to_lowercase();
        let plural = match singular.strip_suffix('y') {
            Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
            _ if singular.ends_with(['s', 'x']) || singular.ends_with("ch") => format!("{singular}es"),
            _ => format!("{singular}s"),
        };
        let (plural, singular, versions) = (plural.into(), singular.into(), vec![version.into()]);
        Self { kind, plural, singular, versions, namespaced, watchable: true, ..Self::default() }
    }

    /// Objects of this kind take part in ownership.
    pub fn is_tracked(&self) -> bool {
        self.watchable && !kinds::is_event(&self.kind)
    }

    /// Where its CustomResourceDefinition is, if it has one.
    pub fn definition(&self) -> Ref {
        kinds::DEFINITION.at("", format!("{}.{}", self.plural, self.kind.group))
    }

    /// The `apiVersion` at the preferred version.
    pub fn api_version(&self) -> String {
        let version = self.versions.first().map_or("", Str::as_str);
        if self.kind.group.is_empty() { version.into() } else { format!("{}/{version}", self.kind.group) }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// In the order of discovery, which settles a name that fits several groups.
    kinds: Vec<KindInfo>,
    by_kind: HashMap<GroupKind, usize>,
    /// Group and version of each API that discovery names but cannot describe.
    unavailable: BTreeSet<(Str, Str)>,
    closed: bool,
}

impl Catalog {
    /// The kinds of Kubernetes itself.
    pub fn builtin() -> Self {
        let mut catalog = Self::default();
        for line in include_str!("builtin.txt").lines().filter(|line| !line.starts_with('#')) {
            let words: Vec<&str> = line.split(' ').collect();
            let mut info = KindInfo::new(GroupKind::from_dotted(words[0]), "", words[3] == "namespaced");
            info.versions = words[1].split(',').map(Str::from).collect();
            info.plural = words[2].into();
            for word in &words[4..] {
                match word.strip_prefix('+') {
                    Some(category) => info.categories.push(category.into()),
                    None => info.short_names.push(Str::new(word)),
                }
            }
            catalog.insert(info);
        }
        catalog
    }

    /// Whether Kubernetes itself defines this kind.
    pub fn is_builtin(kind: &GroupKind) -> bool {
        static BUILTIN: LazyLock<Catalog> = LazyLock::new(Catalog::builtin);
        BUILTIN.get(kind).is_some()
    }

    /// Reads `Kind.group` in a file of rules.
    pub(crate) fn written_kind(text: &str) -> Result<GroupKind, String> {
        let kind = GroupKind::from_dotted(text);
        // The group of a custom kind has a dot. Any other that Kubernetes lacks would match nothing, in silence.
        if kind.group.contains('.') || Self::is_builtin(&kind) {
            return Ok(kind);
        }
        let namesake =
            Self::builtin().iter().find(|info| info.kind.kind == kind.kind).map(|info| info.kind.to_string());
        let example = namesake.unwrap_or_else(|| format!("{}.example.io", kind.kind));
        Err(format!("there is no kind {text:?}: write it with its whole group, as {example}"))
    }

    /// The kind of the CustomResourceDefinition with this name.
    pub(crate) fn defined_by(&self, name: &str) -> Option<&KindInfo> {
        let (plural, group) = name.split_once('.')?;
        self.iter().find(|info| info.plural == plural && info.kind.group == group)
    }

    /// Adds a kind, or replaces what was known of it.
    pub fn insert(&mut self, info: KindInfo) {
        match self.by_kind.get(&info.kind) {
            Some(&at) => self.kinds[at] = info,
            None => {
                self.by_kind.insert(info.kind.clone(), self.kinds.len());
                self.kinds.push(info);
            }
        }
    }

    /// Adds a kind, or only its versions when it is known already.
    pub fn merge(&mut self, info: KindInfo) {
        let Some(&at) = self.by_kind.get(&info.kind) else { return self.insert(info) };
        for version in info.versions {
            if !self.kinds[at].versions.contains(&version) {
                self.kinds[at].versions.push(version);
            }
        }
    }

    pub fn mark_unavailable(&mut self, group: &str, version: &str) {
        self.unavailable.insert((group.into(), version.into()));
    }

    /// Declares that a kind which is not here is not served.
    pub fn close(&mut self) {
        self.closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn get(&self, kind: &GroupKind) -> Option<&KindInfo> {
        self.by_kind.get(kind).map(|&at| &self.kinds[at])
    }

    /// The kind as the collector's REST mapper finds it: as spelled, or all in lower case.
    pub(crate) fn mapped(&self, kind: &GroupKind) -> Option<&KindInfo> {
        let lowered = |info: &&KindInfo| info.kind.group == kind.group && info.kind.kind.to_lowercase() == kind.kind;
        self.get(kind).or_else(|| self.iter().find(lowered))
    }

    pub fn iter(&self) -> impl Iterator<Item = &KindInfo> {
        self.kinds.iter()
    }

    /// Group and version of each unavailable API.
    pub fn unavailable(&self) -> impl Iterator<Item = (&str, &str)> {
        self.unavailable.iter().map(|(group, version)| (group.as_str(), version.as_str()))
    }
}
