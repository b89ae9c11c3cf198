//! Argo CD Applications. An ApplicationSet needs no rule here: it owns its Applications.

mod application;
mod settings;
mod tracking;

use super::{Claim, Manager, Tag, Tool};
use crate::extract::Gathering;
use crate::{GroupKind, Object, View};
pub(super) use settings::Settings;

static APPLICATION: GroupKind = GroupKind::known("argoproj.io", "Application");

pub(super) struct ArgoCd;

impl Manager for ArgoCd {
    fn tool(&self) -> Tool {
        Tool::ArgoCd
    }

    fn marks(&self) -> &'static [&'static str] {
        &[tracking::TRACKING_ID, tracking::INSTALLATION_ID]
    }

    fn reads(&self) -> &'static [&'static str] {
        &[
            "spec.destination",
            "spec.source",
            "spec.sources.repoURL",
            "spec.sources.path",
            "spec.sources.chart",
            "spec.sources.targetRevision",
            "status.reconciledAt",
            "status.resources",
            "status.sync.revision",
            "status.sync.revisions",
            application::CONTROLLER_NAMESPACE,
            settings::METHOD,
            settings::LABEL_KEY,
            settings::INSTALLATION,
        ]
    }

    fn gather(&self, object: &Object, facts: &mut Gathering<'_>) {
        if self.is_manager(object) {
            application::gather(facts);
        } else if settings::is_config(&object.id) {
            settings::gather(facts);
        }
    }

    fn tags(&self, object: &Object, tags: &mut Vec<Tag>) {
        if self.is_manager(object) {
            tags.push(Tag::Called(object.id.name.clone()));
        }
    }

    fn list_kinds(&self) -> &'static [GroupKind] {
        std::slice::from_ref(&APPLICATION)
    }

    fn claims(&self, view: &View<'_>, object: &Object) -> Vec<Claim> {
        tracking::claim(view, object).into_iter().collect()
    }
}
