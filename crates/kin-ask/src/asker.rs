//! The loop that asks a question until it needs nothing more.

use std::sync::Arc;

use futures_util::future::{BoxFuture, join, try_join_all};
use jiff::Timestamp;
use kin_core::{
    Answer, Assumed, Edit, Extractor, Graph, Inquiry, Interest, Need, Origin, Right, Scope, Subjects, Update, View,
    Warning, assume,
};
use kin_source::Assumptions;

use crate::{Error, Session};

/// Someone other than the account that reads the graph, who is shown only what they may read.
pub trait Caller: Send + Sync {
    /// Their `UserInfo`.
    fn user(&self) -> serde_json::Value;

    fn holds<'a>(&'a self, right: Right, session: &'a Session) -> BoxFuture<'a, Result<bool, Error>>;
}

/// Puts one question to a session. It remembers the single reads and reviews that were made for it, so a later
/// question takes a new one.
pub struct Asker {
    pub session: Arc<Session>,
    pub subject_scope: Scope,
    pub survey_scope: Scope,
    caller: Option<Arc<dyn Caller>>,
    pub(crate) inquiry: Inquiry,
    /// What consistent reads have shown the graph to lack.
    pub(crate) corrections: Vec<Update>,
    /// What is assumed, whatever the source says.
    edits: Vec<Edit>,
    /// What every answer says of that.
    warnings: Vec<Warning>,
}

impl Asker {
    /// Without a caller, it asks as the person whose credentials or files the graph is read from.
    pub fn new(session: Arc<Session>, caller: Option<Arc<dyn Caller>>) -> Self {
        let mut inquiry = if caller.is_some() { Inquiry::reviewed() } else { Inquiry::default() };
        // How a server reaches the cluster is not how its callers do.
        if caller.is_none() {
            inquiry.kubectl_flags.clone_from(&session.setting.kubectl_flags);
            inquiry.kubeconfigs.clone_from(&session.setting.kubeconfigs);
        }
        let (subject_scope, survey_scope) = (session.subject_scope(), session.survey_scope());
        let (corrections, edits, warnings) = Default::default();
        Self { session, subject_scope, survey_scope, caller, inquiry, corrections, edits, warnings }
    }

    /// Makes the question stop, even within a round, once the result is dropped. It stops by unwinding its thread.
    pub fn interest(&mut self) -> Interest {
        let interest = Interest::default();
        self.inquiry.last_while(&interest);
        interest
    }

    /// Runs `rule` again after each batch of needs, and returns its last answer. A review that fails ends it.
    pub async fn look<T>(&mut self, rule: impl Fn(&View<'_>) -> Result<T, Error>) -> Result<Answer<T>, Error> {
        loop {
            let round = |graph: &Graph| {
                let view = View::new(graph, &self.inquiry).with(&self.edits);
                self.warnings.iter().for_each(|warning| view.warn(warning.clone()));
                let outcome = rule(&view);
                view.answer(()).map(|envelope| outcome.map(|body| envelope.with(body)))
            };
            let outcome = round(&*self.graph().await);
            let needs = match outcome {
                Ok(outcome) => return outcome,
                Err(needs) => needs,
            };
            self.meet(needs).await?;
        }
    }

    /// Each round has a snapshot of its own, which holds what was fetched for it and keeps nobody waiting.
    async fn graph(&self) -> Arc<Graph> {
        let shared = self.session.graph().await;
        if self.corrections.is_empty() {
            return shared;
        }
        let mut own = shared.snapshot();
        self.corrections.iter().for_each(|update| drop(own.apply(update.clone())));
        Arc::new(own)
    }

    async fn meet(&mut self, needs: Vec<Need>) -> Result<(), Error> {
        let (mut rights, mut reads, mut reviews) = (Vec::new(), Vec::new(), Vec::new());
        for need in needs {
            match (need, &self.caller) {
                (Need::Review(right), Some(caller)) => {
                    reviews.push(caller.holds(right.clone(), &self.session));
                    rights.push(right);
                }
                (Need::MayDelete(id), Some(caller)) => {
                    reviews.push(caller.holds(Right::Delete(id.clone()), &self.session));
                    rights.push(Right::Delete(id));
                }
                (Need::Caller, Some(caller)) => self.inquiry.identify(Some(caller.user())),
                (read, _) => reads.push(read),
            }
        }
        let (decisions, ()) = join(try_join_all(reviews), self.session.meet(reads, &mut self.inquiry)).await;
        for (right, is_allowed) in rights.into_iter().zip(decisions?) {
            match right {
                Right::Delete(id) => self.inquiry.allow_delete(id, Some(is_allowed)),
                right => self.inquiry.grant(right, is_allowed),
            }
        }
        Ok(())
    }

    /// From now on, answers as if these manifests had been applied.
    pub(crate) async fn assume(&mut self, assumptions: Assumptions) -> Result<(), Error> {
        let extractor = Extractor::new(self.session.setting.rules.clone());
        for (id, written) in assumptions.manifests {
            let mut named = Subjects::parse(&[], self.subject_scope.clone(), None)?;
            named.given.push(id);
            for subject in self.look(|view| Ok(named.find(view)?)).await?.body {
                let current = match subject.record {
                    Some(_) => self.session.manifest(&subject.object).await.map_err(|error| error.to_string()),
                    None => Err(String::new()),
                };
                let current = || current.as_ref().map_err(String::clone);
                let assumed = self.look(|view| Ok(assume(view, &extractor, &subject, current(), &written))).await?.body;
                self.suppose(assumed.map_err(|why| Error::Unanswerable(format!("cannot use --assume: {why}")))?);
            }
        }
        Ok(())
    }

    pub(crate) fn suppose(&mut self, assumed: Assumed) {
        self.edits.extend(assumed.edits);
        self.warnings.extend(assumed.warnings);
    }

    /// Subjects are parsed before the source is open, and so before their namespace is known.
    pub fn scoped(&self, mut subjects: Subjects) -> Subjects {
        subjects.scope = self.subject_scope.clone();
        subjects
    }

    pub(crate) async fn now(&self) -> Timestamp {
        self.session.read(|graph| now(&graph.origin)).await
    }
}

/// The clock: when the source was observed, if it says, so that a recording gives the same answer on any day.
pub fn now(origin: &Origin) -> Timestamp {
    origin.observed_at.unwrap_or_else(Timestamp::now)
}
