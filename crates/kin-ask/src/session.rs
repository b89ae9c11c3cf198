//! The source that questions are put to, with the rules and the defaults that hold for all of them.

use std::sync::{Arc, OnceLock};

use futures_util::{StreamExt, stream};
use kin_core::{Applier, Graph, Inquiry, Need, Ref, Review, Rules, Scope, Trial, Warning};
use kin_iac::State;
use kin_source::{Handed, Manifests, Resident, Source};
use serde_json::Value;
use tokio::sync::{RwLock, RwLockMappedWriteGuard, RwLockWriteGuard};

use crate::{Error, Where};

const MAX_CONCURRENT_READS: usize = 16;

/// What is known before the source is opened.
pub struct Setting {
    pub rules: Rules,
    /// The namespace that the session is started with.
    pub place: Where,
    /// Empty unless `has_state`.
    pub state: Arc<State>,
    pub has_state: bool,
    /// The objects come from files.
    pub reads_files: bool,
    /// No cluster may be asked.
    pub is_offline: bool,
    pub reads_stdin: bool,
    /// It outlasts one question.
    pub is_served: bool,
    /// The flags, beside `--context`, that aim a printed kubectl command at this cluster. They hold no credential.
    pub kubectl_flags: Vec<String>,
    /// The `KUBECONFIG` that such a command needs too.
    pub kubeconfigs: Option<String>,
    pub handed: Handed,
    /// Hears what is amiss in a file that a question names.
    pub warn: fn(&Warning),
}

impl Setting {
    pub fn new(rules: Rules) -> Self {
        Self {
            rules,
            place: Where::default(),
            state: Arc::default(),
            has_state: false,
            reads_files: false,
            is_offline: false,
            reads_stdin: false,
            is_served: false,
            kubectl_flags: Vec::new(),
            kubeconfigs: None,
            handed: Handed::default(),
            warn: |_| {},
        }
    }
}

pub struct Session {
    store: Store,
    pub setting: Setting,
    /// The namespace of the kubeconfig's context. Files have none.
    pub default_namespace: Option<String>,
}

enum Store {
    /// Files, or a cluster that is read as far as questions need.
    Source(Box<RwLock<Held>>),
    Resident(Resident),
}

struct Held {
    source: Source,
    /// Shared by the questions that are asked before the source next changes.
    snapshot: OnceLock<Arc<Graph>>,
}

impl Held {
    async fn write(lock: &RwLock<Self>) -> RwLockMappedWriteGuard<'_, Source> {
        RwLockWriteGuard::map(lock.write().await, |held| {
            held.snapshot.take();
            &mut held.source
        })
    }
}

impl Session {
    pub fn of(source: Source, setting: Setting) -> Self {
        let default_namespace = source.default_namespace().map(Into::into);
        let held = Held { source, snapshot: OnceLock::new() };
        Self { store: Store::Source(Box::new(RwLock::new(held))), setting, default_namespace }
    }

    pub fn following(resident: Resident, setting: Setting) -> Self {
        let default_namespace = Some(resident.default_namespace().into());
        Self { store: Store::Resident(resident), setting, default_namespace }
    }

    /// Where a subject is looked for when a question names no namespace.
    pub fn subject_scope(&self) -> Scope {
        let otherwise = self.default_namespace.as_deref().map_or(Scope::Unstated, |name| Scope::Namespace(name.into()));
        self.setting.place.scope_or(otherwise)
    }

    /// What a survey covers when it names no namespace.
    pub fn survey_scope(&self) -> Scope {
        self.setting.place.scope_or(Scope::All)
    }

    pub fn resident(&self) -> Option<&Resident> {
        if let Store::Resident(resident) = &self.store { Some(resident) } else { None }
    }

    /// For what a shared graph cannot do. Questions wait while it is held.
    pub async fn source(&self) -> Result<RwLockMappedWriteGuard<'_, Source>, Error> {
        match &self.store {
            Store::Source(held) => Ok(Held::write(held).await),
            Store::Resident(_) => Err(Error::usage("this cannot be asked of a cluster that is being followed")),
        }
    }

    /// Dry runs go out under the session's own account, so they are only for a caller whose account that is.
    pub(crate) async fn try_manifests(
        &self,
        manifests: Manifests,
        namespace: &str,
        applier: Applier<'_>,
    ) -> Result<Vec<Trial>, Error> {
        Ok(match &self.store {
            Store::Source(held) => held.read().await.source.try_manifests(manifests, namespace, applier).await?,
            Store::Resident(resident) => resident.try_manifests(manifests, namespace, applier).await?,
        })
    }

    /// Reads the manifests that a plan writes to. A dump must have kept them.
    pub(crate) async fn read_revised(&self, review: &mut Review) {
        let revised = self.read(|graph| review.revised(&graph.catalog)).await;
        let read = |id| async move { self.manifest(&id).await.ok().map(|manifest| (id, manifest)) };
        let reads = stream::iter(revised).map(read).buffer_unordered(MAX_CONCURRENT_READS);
        review.live = reads.filter_map(std::future::ready).collect().await;
    }

    pub fn is_synced(&self) -> bool {
        self.resident().is_none_or(Resident::is_synced)
    }

    /// A snapshot, which holds up neither the source nor another question.
    pub(crate) async fn graph(&self) -> Arc<Graph> {
        match &self.store {
            Store::Source(held) => {
                let held = held.read().await;
                held.snapshot.get_or_init(|| Arc::new(held.source.graph().snapshot())).clone()
            }
            Store::Resident(resident) => resident.graph().await,
        }
    }

    /// For a short look, during which the graph cannot change. Nothing is hidden from `read`.
    pub async fn read<T>(&self, read: impl FnOnce(&Graph) -> T) -> T {
        match &self.store {
            Store::Source(held) => read(held.read().await.source.graph()),
            Store::Resident(resident) => resident.read(read).await,
        }
    }

    /// Secret values included. Ask only for an object that the caller has been shown as present.
    pub async fn manifest(&self, object: &Ref) -> Result<Value, Error> {
        let manifest = match &self.store {
            Store::Source(held) => held.read().await.source.manifest(object).await,
            Store::Resident(resident) => resident.manifest(object).await,
        };
        manifest.map_err(Box::new).map_err(if self.setting.reads_files {
            Error::ManifestLeftOut
        } else {
            Error::ManifestUnread
        })
    }

    pub(crate) async fn meet(&self, needs: Vec<Need>, inquiry: &mut Inquiry) {
        match &self.store {
            _ if needs.is_empty() => {}
            Store::Source(held) => Held::write(held).await.meet(needs, inquiry).await,
            Store::Resident(resident) => resident.meet(needs, inquiry).await,
        }
    }
}
