//! "Uses" links: what an object needs without owning it, such as the Secret that a Pod mounts. The rules are data.

mod claim_templates;
mod file;
mod forms;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use hashbrown::HashMap;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::base::{GroupKind, Ref, STATEFUL_SET, Selector, Str, each, scalar};
use crate::record::{Object, Use};
pub use file::LinksError;
pub(crate) use forms::{ALB_ACTION_MARK, Form};
use forms::{Annotations, Named};

#[derive(Clone, Debug, Default)]
pub struct Links {
    pub(crate) by_user: HashMap<GroupKind, Vec<Rule>>,
    embedded: file::Embedded,
}

type Path = Vec<String>;

#[derive(Clone, Debug)]
pub(crate) struct Rule {
    at: Path,
    /// `None` when the reference names its own kind.
    pub(crate) to: Option<GroupKind>,
    how: Str,
    when: Vec<(Path, Vec<String>)>,
    unless: Vec<(Path, Vec<String>)>,
    name: Path,
    pub(crate) namespace: Option<Path>,
    api_version: Option<Path>,
    pub(crate) kind: Option<Path>,
    optional: Option<Path>,
    selector: Option<SelectorForm>,
    pub(crate) form: Option<Form>,
    /// How the users of the target depend on the object that makes this link.
    serves: Option<Str>,
    soft: bool,
    pub(crate) critical: bool,
    identity: OnceLock<String>,
}

#[derive(Clone, Copy, Debug, serde::Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum SelectorForm {
    /// A plain map. An empty one selects nothing.
    Labels,
    /// `matchLabels` and `matchExpressions`. An empty one selects everything.
    LabelSelector,
    /// A term of a node affinity. One without `matchExpressions` selects nothing.
    NodeTerm,
}

impl Links {
    pub fn builtin() -> Self {
        let mut links = Self::default();
        links.extend(include_str!("builtin.yaml")).expect("a test loads the built-in rules");
        links
    }

    /// Adds the rules of a file.
    pub fn extend(&mut self, file: &str) -> Result<(), LinksError> {
        for (user, rule) in file::parse(file, &mut self.embedded)? {
            self.by_user.entry(user).or_default().push(rule);
        }
        Ok(())
    }

    /// Whether objects of this kind can use others.
    pub(crate) fn start_at(&self, kind: &GroupKind) -> bool {
        self.by_user.contains_key(kind)
    }

    /// How those who use the target of `link` depend on its user, if they do.
    pub(crate) fn served_by(&self, user: &GroupKind, link: &Use) -> Option<&Str> {
        let is_its_rule = |rule: &&Rule| rule.how == link.how && rule.to.as_ref() == Some(&link.target.kind);
        self.by_user.get(user)?.iter().filter(is_its_rule).find_map(|rule| rule.serves.as_ref())
    }

    /// Whether objects of this kind can serve the users of what they name, as a RoleBinding does.
    pub(crate) fn can_serve(&self, kind: &GroupKind) -> bool {
        self.by_user.get(kind).is_some_and(|rules| rules.iter().any(|rule| rule.serves.is_some()))
    }

    /// The kind and the identity of each rule: enough to tell that stored facts were extracted without it.
    pub fn outline(&self) -> BTreeSet<(Str, String)> {
        self.rules().map(|(user, rule)| (user, rule.identity().into())).collect()
    }

    /// The outline of a file of version 1, which knows each rule by its path alone.
    pub fn outline_of_paths(&self, paths: &BTreeSet<(Str, String)>) -> BTreeSet<(Str, String)> {
        let applied = self.rules().filter(|(user, rule)| paths.contains(&(user.clone(), rule.path())));
        applied.map(|(user, rule)| (user, rule.identity().into())).collect()
    }

    fn rules(&self) -> impl Iterator<Item = (Str, &Rule)> {
        self.by_user.iter().flat_map(|(user, rules)| rules.iter().map(move |rule| (user.to_string().into(), rule)))
    }

    /// Every path that a rule reads.
    pub(crate) fn paths(&self) -> impl Iterator<Item = String> {
        self.by_user.keys().flat_map(|user| self.paths_of(user))
    }

    pub(crate) fn paths_of(&self, user: &GroupKind) -> impl Iterator<Item = String> {
        let of_rules = self.by_user.get(user).into_iter().flatten().flat_map(|rule| {
            let optional = [&rule.namespace, &rule.api_version, &rule.kind, &rule.optional].into_iter().flatten();
            let fields = optional.chain([&rule.name]).chain(rule.when.iter().chain(&rule.unless).map(|(path, _)| path));
            fields.map(|field| {
                rule.at.iter().chain(field).map(|key| key.replace('.', "\\.")).collect::<Vec<_>>().join(".")
            })
        });
        let of_sets = (*user == STATEFUL_SET && self.start_at(user)).then_some(claim_templates::READS);
        of_rules.chain(of_sets.into_iter().flatten().map(String::from))
    }

    /// The links of a whole manifest.
    pub(crate) fn uses(&self, user: &Ref, manifest: &Value) -> Vec<Use> {
        self.find(user, manifest, &|key| scalar(&manifest["metadata"]["annotations"][key]))
    }

    /// The links of a body whose metadata has gone into a record.
    pub(crate) fn uses_of_record(&self, user: &Object, body: &Value) -> Vec<Use> {
        self.find(&user.id, body, &|key| user.marks.get(key).map(Str::from))
    }

    fn find(&self, user: &Ref, body: &Value, annotations: &Annotations<'_>) -> Vec<Use> {
        let body =
            if user.is(&STATEFUL_SET) { claim_templates::without_replaced_volumes(body) } else { Cow::Borrowed(body) };
        let mut uses = Vec::new();
        for rule in self.by_user.get(&user.kind).into_iter().flatten() {
            each(&body, &rule.at, &mut |reference| uses.extend(rule.apply(user, reference, annotations)));
        }
        // Of the same link made twice the required one sorts first, and is the one that counts.
        uses.sort_unstable();
        uses.dedup_by(|a, b| (&a.target, &a.selector, &a.how) == (&b.target, &b.selector, &b.how));
        uses
    }
}

impl Rule {
    /// With its kind, what a file knows it by: its path, and a digest of all else that decides the links that it finds.
    pub(crate) fn identity(&self) -> &str {
        self.identity.get_or_init(|| {
            let target = json!([
                self.to.as_ref().map(GroupKind::to_string),
                self.namespace,
                self.api_version,
                self.kind,
                self.selector
            ]);
            // The wording matters only where it leads from a stored link back to its rule.
            let how = self.serves.as_ref().map(|_| &self.how);
            let meaning = json!([self.when, self.unless, target, self.optional, self.soft, self.critical, how]);
            format!("{} #{:.8x}", self.path(), Sha256::digest(meaning.to_string()))
        })
    }

    fn path(&self) -> String {
        let path = [&self.at[..], &self.name].concat().join(".");
        self.form.map_or_else(|| path.clone(), |form| format!("{path} as {}", form.as_str()))
    }

    fn apply(&self, user: &Ref, reference: &Value, annotations: &Annotations<'_>) -> Vec<Use> {
        let read = |path: &Path| match path.iter().fold(reference, |value, key| &value[key]) {
            Value::Array(items) if items.len() == 1 => scalar(&items[0]).unwrap_or_default(),
            value => scalar(value).unwrap_or_default(),
        };
        let field = |path: &Option<Path>| path.as_ref().map(read).filter(|text| !text.is_empty());
        let holds = |(path, any): &(Path, Vec<String>)| any.iter().any(|wanted| *wanted == read(path));
        if !self.when.iter().all(holds) || self.unless.iter().any(holds) {
            return Vec::new();
        }
        let named_kind = field(&self.api_version).zip(field(&self.kind));
        let named_kind = named_kind.map(|(api_version, kind)| GroupKind::from_api_version(&api_version, kind));
        let Some(kind) = named_kind.or_else(|| self.to.clone()) else { return Vec::new() };
        let link = |Named { namespace, name }, selector: Option<Selector>| Use {
            target: kind
                .at(namespace.or_else(|| field(&self.namespace)).unwrap_or_else(|| user.namespace.clone()), name),
            selector: selector.map(Box::new),
            how: self.how.clone(),
            optional: self.soft || field(&self.optional).is_some_and(|optional| optional == "true"),
            critical: self.critical,
        };
        if let Some(form) = self.selector {
            let any = Named { namespace: None, name: Str::default() };
            return form.read(reference).map(|selector| link(any, Some(selector))).into_iter().collect();
        }
        match (read(&self.name), self.form) {
            // A name with a placeholder, as in a StorageClass's parameters, names no one object.
            (name, _) if name.is_empty() || name.contains("${") => Vec::new(),
            (name, None) => vec![link(Named { namespace: None, name }, None)],
            (text, Some(form)) => form.unpack(&text, annotations).into_iter().map(|named| link(named, None)).collect(),
        }
    }
}

impl SelectorForm {
    /// `None` if it selects nothing.
    fn read(self, selector: &Value) -> Option<Selector> {
        match self {
            Self::Labels if selector.as_object()?.is_empty() => None,
            Self::Labels => Some(Selector::from_labels(selector)),
            Self::NodeTerm if selector["matchExpressions"].as_array()?.is_empty() => None,
            Self::LabelSelector | Self::NodeTerm => Some(Selector::from_label_selector(selector)),
        }
    }
}
