//! What one question asks of its source, and what the source found out for that question alone.

use std::sync::{Arc, Weak};

use hashbrown::{HashMap, HashSet};
use serde_json::{Value, json};

use crate::base::{Catalog, GroupKind, Place, Ref, Rules, Str, kinds};
use crate::extract::mask_secrets;
use crate::graph::{Index, tags};
use crate::record::{Object, Tag};

/// Something to fetch before the question is asked again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Need {
    /// The metadata of a place, into the graph.
    List(Place),
    /// A consistent read of one object's metadata, for [`Inquiry::confirm`].
    Confirm(Ref),
    /// An object's body, for [`Inquiry::add_body`].
    Body(Ref),
    /// An access review of the caller, for [`Inquiry::grant`].
    Review(Right),
    /// An object's whole manifest, for [`Inquiry::add_manifest`]. It is the one need that files can have too.
    Manifest(Ref),
    /// Who the caller is, for [`Inquiry::identify`].
    Caller,
    /// Whether the caller may delete an object, or with no name any in its place, for [`Inquiry::allow_delete`].
    MayDelete(Ref),
    /// The objects of a place that fit a field selector, for [`Inquiry::add_selection`].
    Selection(Place, Str),
}

/// What a caller may or may not do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Right {
    List(Place),
    Get(Ref),
    /// With no name, any object of the place.
    Delete(Ref),
    /// To list every kind in a namespace, or everywhere when it is empty. One review can so stand for hundreds.
    ListEverything(Str),
}

/// The outcome of reading one object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fetched {
    Found(Arc<Object>),
    Absent,
    Denied,
    Failed,
}

/// Single reads stay out of the graph: to `get` an object is not to list its place, and a graph can be shared.
#[derive(Debug, Default)]
pub struct Inquiry {
    /// The flags beside the context with which the asker's kubectl reaches the cluster, as in `--kubeconfig=FILE`.
    pub kubectl_flags: Vec<String>,
    /// The `KUBECONFIG` that such a command needs too.
    pub kubeconfigs: Option<String>,
    pub(super) confirmed: HashMap<Ref, Fetched>,
    pub(super) bodies: HashMap<Ref, Fetched>,
    /// The bodies, by what they list.
    pub(super) by_tag: Index<Tag>,
    pub(super) rights: Option<HashMap<Right, bool>>,
    pub(super) manifests: HashMap<Ref, Option<Arc<Value>>>,
    /// `None` until it has been asked for.
    pub(super) caller: Option<Option<Value>>,
    pub(super) deletable: HashMap<Ref, Option<bool>>,
    pub(super) selections: HashMap<(Place, Str), Result<HashSet<Ref>, String>>,
    pub(super) interest: Option<Weak<()>>,
}

impl Inquiry {
    /// For a caller other than the account that read the graph: every place is reviewed before it is shown.
    pub fn reviewed() -> Self {
        Self { rights: Some(HashMap::new()), ..Self::default() }
    }

    pub fn confirm(&mut self, id: Ref, fetched: Fetched) {
        self.confirmed.insert(id, fetched);
    }

    pub fn add_body(&mut self, rules: &Rules, id: Ref, fetched: Fetched) {
        if let Fetched::Found(body) = &fetched {
            tags(rules, body)
                .iter()
                .filter(|tag| matches!(tag, Tag::Lists(_)))
                .for_each(|tag| self.by_tag.add(tag, body));
        }
        self.bodies.insert(id, fetched);
    }

    /// `None` if it cannot be had. Secret values go no further than this.
    pub fn add_manifest(&mut self, id: Ref, mut manifest: Option<Value>) {
        manifest.iter_mut().for_each(mask_secrets);
        self.manifests.insert(id, manifest.map(Arc::new));
    }

    /// An error gives the cause.
    pub fn add_selection(&mut self, place: Place, selector: Str, selected: Result<Vec<Ref>, String>) {
        self.selections.insert((place, selector), selected.map(HashSet::from_iter));
    }

    /// By their `UserInfo`, if the cluster tells it.
    pub fn identify(&mut self, user: Option<Value>) {
        self.caller = Some(user);
    }

    /// `None` if the review failed.
    pub fn allow_delete(&mut self, id: Ref, is_allowed: Option<bool>) {
        self.deletable.insert(id, is_allowed);
    }

    pub fn grant(&mut self, right: Right, allowed: bool) {
        self.rights.get_or_insert_default().insert(right, allowed);
    }
}

impl Right {
    /// The request that it stands for, as an access review describes it. `None` for a kind that is not served.
    pub fn attributes(&self, catalog: &Catalog) -> Option<Value> {
        let request = |verb: &str, kind: &GroupKind, namespace: &str, name: &str| {
            let info = catalog.get(kind)?;
            // A Namespace is inside itself, and a RoleBinding reaches no other cluster-scoped object.
            let namespace = match info.namespaced {
                true => namespace,
                false if *kind == kinds::NAMESPACE => name,
                false => "",
            };
            Some(
                json!({"verb": verb, "group": kind.group, "resource": info.plural, "namespace": namespace, "name": name}),
            )
        };
        match self {
            Self::List(place) => request("list", &place.kind, &place.namespace, ""),
            Self::Get(id) => request("get", &id.kind, &id.namespace, &id.name),
            Self::Delete(id) => request("delete", &id.kind, &id.namespace, &id.name),
            Self::ListEverything(namespace) => {
                Some(json!({"verb": "list", "group": "*", "resource": "*", "namespace": namespace}))
            }
        }
    }

    pub(super) fn list(kind: &GroupKind, namespace: &str) -> Self {
        Self::List(Place::new(kind, namespace))
    }
}
