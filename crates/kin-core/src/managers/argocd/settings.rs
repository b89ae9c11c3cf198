//! How the Argo CD that runs an Application tracks its members: from `argocd-cm`, or else from the members themselves.

use std::rc::Rc;

use super::application::controller_namespace;
use super::tracking::TrackingId;
use crate::extract::Gathering;
use crate::{Object, Ref, Str, View, kinds};

pub(super) const METHOD: &str = r"data.application\.resourceTrackingMethod";
pub(super) const LABEL_KEY: &str = r"data.application\.instanceLabelKey";
pub(super) const INSTALLATION: &str = "data.installationID";

pub(super) const DEFAULT_LABEL: &str = "app.kubernetes.io/instance";
/// The key that Argo CD's community chart sets.
pub(super) const CHART_LABEL: &str = "argocd.argoproj.io/instance";

const CONFIG_NAME: &str = "argocd-cm";

#[derive(Debug)]
pub(crate) struct Settings {
    /// The key of the label that tracks members, or `None` when the annotation does.
    pub(super) label: Option<Str>,
    pub(super) installation: Option<Str>,
}

pub(super) fn is_config(id: &Ref) -> bool {
    id.name == CONFIG_NAME && id.is(&kinds::CONFIG_MAP)
}

pub(super) fn gather(facts: &mut Gathering<'_>) {
    [METHOD, LABEL_KEY, INSTALLATION].into_iter().for_each(|path| facts.keep(path));
}

impl Settings {
    pub(super) fn of(view: &View<'_>, application: &Object) -> Rc<Self> {
        // Settings that cannot be read are assumed, so they leave no gap.
        view.memo.argo_settings.get_or(&application.id, || Rc::new(view.apart(|| Self::read(view, application)).0))
    }

    fn read(view: &View<'_>, application: &Object) -> Self {
        let (id, home) = (&application.id, controller_namespace(view, application));
        let instance =
            if home == id.namespace { id.name.clone() } else { format!("{}_{}", id.namespace, id.name).into() };
        let config = view.get(&kinds::CONFIG_MAP.at(home, CONFIG_NAME)).found().and_then(|config| view.facts(&config));
        let setting = |path| config.as_ref()?.values.get(path).filter(|value| !value.is_empty());
        let keys = match setting(LABEL_KEY) {
            Some(key) => vec![key],
            None if config.is_some() => vec![DEFAULT_LABEL],
            None => vec![CHART_LABEL, DEFAULT_LABEL],
        };
        let label = match setting(METHOD) {
            Some("label") => Some(keys[0].into()),
            Some(_) => None,
            None if view.is_waiting() => None,
            None => label_in_use(view, application, &instance, &keys),
        };
        Self { label, installation: setting(INSTALLATION).map(Str::from) }
    }
}

/// With no method set, Argo CD 2 tracks by label and Argo CD 3 by annotation. The members show which this is.
fn label_in_use(view: &View<'_>, application: &Object, instance: &str, keys: &[&str]) -> Option<Str> {
    let listed = view.listed_by(application).unwrap_or_default();
    let members: Vec<_> = listed.iter().filter_map(|id| view.get(id).found()).collect();
    if members.iter().any(|member| TrackingId::of(member).is_some_and(|id| id.instance == instance)) {
        return None;
    }
    let is_borne = |key: &&&str| members.iter().any(|member| member.labels.get(key) == Some(instance));
    keys.iter().find(is_borne).map(|key| Str::from(*key))
}
