//! How the Argo CD that runs an Application tracks its members: from `argocd-cm`, or else from the members themselves.

use std::rc::Rc;
use std::sync::Arc;

use serde::Deserialize;

use super::application::{OWN_CLUSTER, controller_namespace};
use super::project::fits;
use super::tracking::TrackingId;
use crate::extract::Gathering;
use crate::{Facts, GroupKind, Object, Ref, Str, View, kinds};

pub(super) const METHOD: &str = r"data.application\.resourceTrackingMethod";
pub(super) const LABEL_KEY: &str = r"data.application\.instanceLabelKey";
pub(super) const INSTALLATION: &str = "data.installationID";
pub(super) const EXCLUSIONS: &str = r"data.resource\.exclusions";
pub(super) const INCLUSIONS: &str = r"data.resource\.inclusions";

pub(super) const DEFAULT_LABEL: &str = "app.kubernetes.io/instance";
/// The key that Argo CD's community chart sets.
pub(super) const CHART_LABEL: &str = "argocd.argoproj.io/instance";

const CONFIG_NAME: &str = "argocd-cm";

#[derive(Debug)]
pub(crate) struct Settings {
    /// What marks call the Application.
    pub(super) instance: Str,
    /// The key of the label that tracks members, or `None` when the annotation does.
    pub(super) label: Option<Str>,
    pub(super) installation: Option<Str>,
    /// `None` when `argocd-cm` could not be read, and the defaults are assumed.
    pub(super) config: Option<Arc<Facts>>,
}

/// One entry of `resource.exclusions` or `resource.inclusions`. An empty list matches everything.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct KindFilter {
    api_groups: Vec<String>,
    kinds: Vec<String>,
    clusters: Vec<String>,
}

pub(super) fn config_of(view: &View<'_>, application: &Object) -> Ref {
    kinds::CONFIG_MAP.at(controller_namespace(view, application), CONFIG_NAME)
}

pub(super) fn is_config(id: &Ref) -> bool {
    id.name == CONFIG_NAME && id.is(&kinds::CONFIG_MAP)
}

pub(super) fn gather(facts: &mut Gathering<'_>) {
    [METHOD, LABEL_KEY, INSTALLATION].into_iter().for_each(|path| facts.keep(path));
    for (path, key) in [(EXCLUSIONS, "resource.exclusions"), (INCLUSIONS, "resource.inclusions")] {
        let written = facts.body["data"][key].as_str().unwrap_or("[]");
        let filters: Vec<KindFilter> = serde_saphyr::from_str(written).unwrap_or_default();
        // A filter for another cluster must not spare anything here, and so is left out.
        let applies = |filter: &&KindFilter| {
            filter.clusters.is_empty() || filter.clusters.iter().any(|cluster| fits(cluster, OWN_CLUSTER))
        };
        for filter in filters.iter().filter(applies) {
            facts
                .values
                .push((path.into(), format!("{} {}", either(&filter.api_groups), either(&filter.kinds)).into()));
        }
    }
}

fn either(patterns: &[String]) -> String {
    if patterns.is_empty() { "*".into() } else { patterns.join(",") }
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
        let config =
            view.beside(application, &config_of(view, application)).found().and_then(|config| view.facts(&config));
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
        let installation = setting(INSTALLATION).map(Str::from);
        Self { instance, label, installation, config }
    }

    pub(super) fn watches(&self, kind: &GroupKind) -> bool {
        let Some(config) = &self.config else { return true };
        let any_fits = |patterns: &str, text| patterns.split(',').any(|pattern| fits(pattern, text));
        let matches = |filter: &str| {
            filter
                .split_once(' ')
                .is_some_and(|(groups, kinds)| any_fits(groups, &kind.group) && any_fits(kinds, &kind.kind))
        };
        let is_included = config.values.get(INCLUSIONS).is_none() || config.values.all(INCLUSIONS).any(matches);
        is_included && !config.values.all(EXCLUSIONS).any(matches)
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
