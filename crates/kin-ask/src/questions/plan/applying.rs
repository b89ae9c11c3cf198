//! How the manifests of a plan are applied, and what is pruned.

use kin_core::{
    Applier, Cascade, GroupKind, HelmRun, ImpactOptions, LabelPruning, Prune, Ref, Scope, Selector, Subjects, View,
    kinds,
};
use kin_source::{Keep, Manifests};

use crate::{Error, Prepared, Setting, Wants, one_of};

#[derive(clap::Args)]
pub struct Applying {
    /// The field manager that applies the manifests [default: kubectl, or with --prune the tool that wrote each object]
    #[arg(long, value_name = "NAME", value_parser = field_manager)]
    field_manager: Option<String>,
    /// Also delete the members of this manager that the manifests leave out, such as release/shop; repeatable
    ///
    /// Without a manager, and with -l or --all, it prunes as `kubectl apply --prune` does.
    #[arg(long, value_name = "MANAGER", num_args = 0..=1, default_missing_value = "")]
    prune: Vec<String>,
    /// Apply only the manifests with these labels, and with a bare --prune delete only such objects
    #[arg(short = 'l', long)]
    selector: Option<Selector>,
    /// The kinds that a bare --prune deletes, in place of kubectl's own list, such as core/v1/ConfigMap; repeatable
    #[arg(long, value_name = "GROUP/VERSION/KIND", value_parser = allowed_kind, requires = "prune")]
    prune_allowlist: Vec<GroupKind>,
    /// The manifests are only a part of what their manager applies, so nothing that they leave out is deleted
    #[arg(long, conflicts_with = "prune")]
    no_prune: bool,
    /// The manifests are an earlier revision of the release to prune, and `helm rollback` applies them
    #[arg(long, requires = "prune")]
    rollback: bool,
    /// helm undoes the upgrade or install if it fails, as with its flag of this name or --atomic
    #[arg(long, requires = "prune", conflicts_with = "rollback")]
    rollback_on_failure: bool,
    /// The propagation policy with which manifests' objects are deleted
    #[arg(long, value_name = "POLICY", default_value = "background", ignore_case = true)]
    #[arg(value_parser = one_of::<Cascade>(Cascade::WORDS))]
    cascade: Cascade,
}

impl Applying {
    /// Lets a bare `--prune` do without a selector, as kubectl's `--all` does.
    pub fn prune_all_unless_selected(&mut self) {
        if self.prunes_by_label() {
            self.selector.get_or_insert_default();
        }
    }

    fn prunes_by_label(&self) -> bool {
        self.prune.iter().any(String::is_empty)
    }

    /// Refuses ways of pruning that contradict each other.
    pub(super) fn check(&self, has_base: bool) -> Result<(), Error> {
        let names_manager = self.prune.iter().any(|word| !word.is_empty());
        let is_by_label = self.prunes_by_label() || self.selector.is_some() || !self.prune_allowlist.is_empty();
        if names_manager && is_by_label {
            Err(Error::usage("a manager prunes by its own list, so -l and --prune-allowlist take a bare --prune"))
        } else if has_base && (is_by_label || self.no_prune) {
            Err(Error::usage("--base says what is deleted, so it takes no -l, --no-prune or bare --prune"))
        } else if self.prunes_by_label() && self.selector.is_none() {
            Err(Error::usage("--prune needs a manager such as release/shop, or -l SELECTOR, or --all"))
        } else {
            Ok(())
        }
    }

    fn helm_run(&self) -> HelmRun {
        match (self.rollback, self.rollback_on_failure) {
            (true, _) => HelmRun::Rollback,
            (_, true) => HelmRun::AtomicUpgrade,
            _ => HelmRun::Upgrade,
        }
    }

    fn options(&self) -> ImpactOptions {
        let mut options = ImpactOptions::default();
        options.cascade = self.cascade;
        options
    }

    pub(super) fn of_manifests(
        self,
        mut manifests: Manifests,
        base: Option<Manifests>,
        setting: &Setting,
    ) -> Result<Prepared<kin_core::Plan>, Error> {
        if setting.is_offline && !setting.reads_files {
            return Err(Error::usage("manifests need a cluster, or a dump of one with --from"));
        }
        let selector = self.selector.clone().filter(|_| self.prunes_by_label());
        let mut by_label = selector.map(|selector| LabelPruning::new(selector, self.prune_allowlist.clone()));
        let (options, warnings) = (self.options(), manifests.warnings.clone());
        let named = self.prune.iter().filter(|word| !word.is_empty());
        let mut managers: Vec<_> = named.map(|word| manager_named(word)).collect::<Result<_, _>>()?;
        self.selector.iter().try_for_each(|selector| manifests.select(selector))?;
        let (is_namesake, selection) = (manifests.namesakes(), by_label.clone());
        let keep: Keep = Box::new(move |id| is_namesake(id) || selection.as_ref().is_some_and(|one| one.may_take(id)));
        let wants = Wants { consistent: true, keep: Some(keep), ..Wants::default() };
        Ok(Prepared::new(wants, async move |asker| {
            let session = asker.session.clone();
            // A served question can name a namespace of its own.
            let scope = Some(asker.subject_scope.clone()).filter(|scope| *scope != session.subject_scope());
            let own = scope.as_ref().map(Scope::namespace).filter(|name| !name.is_empty());
            let named = own.or(session.setting.place.named());
            by_label.iter_mut().for_each(|selection| selection.namespace = named.map(Into::into));
            let namespace = named.or(session.default_namespace.as_deref()).unwrap_or("default");
            let unnamed = if managers.is_empty() { Applier::Unstated } else { Applier::LastTool };
            let applier = self.field_manager.as_deref().map_or(unnamed, Applier::Named);
            let trials = session.try_manifests(manifests, namespace, applier).await?;
            let base = session.read(|graph| base.map(|base| base.into_coordinates(&graph.catalog, namespace))).await;
            let base = base.transpose()?;
            for manager in managers.iter_mut().filter(|manager| manager.scope == Scope::Unstated) {
                manager.scope = asker.subject_scope.clone();
            }
            let plan = |view: &View<'_>| {
                warnings.iter().for_each(|warning| view.warn(warning.clone()));
                let mut pruning = Vec::new();
                for manager in &managers {
                    pruning.extend(manager.find(view)?);
                }
                // In files, a release that is nowhere has no namespace yet.
                let is_unplaced = |id: &Ref| id.is(&kinds::RELEASE) && id.namespace.is_empty();
                for release in pruning.iter_mut().filter(|manager| is_unplaced(&manager.object)) {
                    release.object.namespace = namespace.into();
                }
                let prune = match (&by_label, &base) {
                    (Some(selection), _) => Prune::Labelled(selection),
                    (_, Some(base)) => Prune::Since(base, &pruning),
                    _ if self.no_prune => Prune::Nothing,
                    _ => Prune::By(&pruning),
                };
                Ok(kin_core::plan_manifests(view, &trials, prune, self.helm_run(), &options))
            };
            asker.look(plan).await
        }))
    }

    /// `names` are those of the plan's files.
    pub(super) fn of_resources(
        self,
        plan: &kin_iac::Plan,
        names: Vec<String>,
        setting: &Setting,
    ) -> Result<Prepared<kin_core::Plan>, Error> {
        if !self.prune.is_empty() || self.selector.is_some() {
            return Err(Error::usage(
                "--prune is for manifests, as is -l: a Pulumi or Terraform plan lists its deletes",
            ));
        }
        let options = self.options();
        let mut review = plan.review(&setting.state);
        let wants = Wants {
            consistent: true,
            has_plan: true,
            no_cluster: !review.reaches_a_cluster(&setting.rules, &options),
            keep: Some(kin_source::revised_by(&review)),
            ..Wants::default()
        };
        Ok(Prepared::new(wants, async move |asker| {
            asker.session.read_revised(&mut review).await;
            let mut answer = asker.look(|view| Ok(kin_core::plan_resources(view, &review, &options))).await?;
            answer.source.states.splice(..0, names);
            Ok(answer)
        }))
    }
}

/// Reads `KIND/NAME`, or `KIND/NAMESPACE/NAME`, since a manager is often in another namespace than its members.
fn manager_named(word: &str) -> Result<Subjects, Error> {
    let (subject, scope) = match word.split('/').collect::<Vec<_>>()[..] {
        [_, _] => (word.to_owned(), Scope::Unstated),
        [kind, namespace, name] => (format!("{kind}/{name}"), Scope::Namespace(namespace.into())),
        _ => return Err(Error::Usage(format!("--prune takes KIND/NAME or KIND/NAMESPACE/NAME, not {word:?}"))),
    };
    Subjects::parse(&[subject], scope, None).map_err(Error::usage)
}

/// Reads an entry of kubectl's allowlist. Objects are the same at every version.
fn allowed_kind(word: &str) -> Result<GroupKind, &'static str> {
    match word.split('/').collect::<Vec<_>>()[..] {
        ["core", _, kind] => Ok(GroupKind::new("", kind)),
        [group, _, kind] => Ok(GroupKind::new(group, kind)),
        _ => Err("expected GROUP/VERSION/KIND, such as core/v1/ConfigMap or apps/v1/Deployment"),
    }
}

/// The server would refuse every dry run for a bad one, and so call every manifest invalid.
fn field_manager(name: &str) -> Result<String, &'static str> {
    let is_valid = (1..=128).contains(&name.len()) && !name.contains(char::is_control);
    is_valid.then(|| name.to_owned()).ok_or("expected 1 to 128 printable characters")
}
