//! The parameters that say where to look, and at what.

use kin_core::{Scope, Subject, Subjects, View};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Backend;
use crate::fault::Fault;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case")]
pub(super) struct Where {
    /// The namespace to look in.
    namespace: String,
    /// Look in every namespace.
    all_namespaces: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Which {
    /// Objects as kubectl takes them: deploy/web, widgets.example.io/w1, release/NAME for Helm, or a kind alone.
    /// If kin was started with a Pulumi or Terraform state, also a URN, an address or a resource's name.
    subject: Vec<String>,
    /// Only subjects with these labels, such as app=web,tier!=cache.
    selector: String,
    #[serde(flatten)]
    place: Where,
}

/// Refuses what could not stand in the path of a request to the cluster.
pub(crate) fn namespace(name: &str) -> Result<&str, Fault> {
    let is_name = name.len() <= 253 && ![".", ".."].contains(&name) && !name.contains(['/', '%']);
    is_name.then_some(name).ok_or_else(|| Fault::bad_request("namespace: not the name of a namespace"))
}

impl Where {
    pub(super) fn scope(&self, otherwise: &Scope) -> Result<Scope, Fault> {
        Ok(match namespace(&self.namespace)? {
            _ if self.all_namespaces => Scope::All,
            "" => otherwise.clone(),
            name => Scope::Namespace(name.into()),
        })
    }
}

impl Which {
    pub(super) fn parse(&self, backend: &Backend) -> Result<Subjects, Fault> {
        self.parse_in(backend, &backend.subject_scope)
    }

    /// For a question that is a survey when it names no subject.
    pub(super) fn parse_or_survey(&self, backend: &Backend) -> Result<Subjects, Fault> {
        self.parse_in(backend, if self.subject.is_empty() { &backend.survey_scope } else { &backend.subject_scope })
    }

    fn parse_in(&self, backend: &Backend, otherwise: &Scope) -> Result<Subjects, Fault> {
        let selector = (!self.selector.is_empty()).then(|| self.selector.parse()).transpose();
        let selector = selector.map_err(|problem| Fault::bad_request(format!("selector: {problem}")))?;
        let scope = self.place.scope(otherwise)?;
        Ok(Subjects::parse_with_state(&self.subject, scope, selector, backend.stacks())?)
    }

    /// For a question that has no meaning for every object at once.
    pub(super) fn parse_named(&self, backend: &Backend) -> Result<Subjects, Fault> {
        if self.subject.is_empty() && self.selector.is_empty() {
            return Err(Fault::bad_request("subject: name an object, such as deploy/web, or give a selector"));
        }
        self.parse(backend)
    }
}

pub(super) fn only(subjects: &Subjects, view: &View<'_>) -> Result<Subject, Fault> {
    match <[Subject; 1]>::try_from(subjects.find(view)?) {
        Ok([subject]) => Ok(subject),
        Err(found) => Err(Fault::bad_request(format!("subject: name one object; this fits {}", found.len()))),
    }
}
