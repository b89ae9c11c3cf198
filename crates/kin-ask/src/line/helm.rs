//! The commands of helm that delete. An upgrade and a rollback do, for they prune what the new manifests lack.

use super::grammar::{Parts, Shape, Table, truth};
use super::{Act, Aim, Deletion, Outcome, Variables, find_command};

const DELETING: [&str; 6] = ["uninstall", "un", "delete", "del", "upgrade", "rollback"];

/// helm's flag, the variable that gives its default, and kubectl's flag for the same.
const AIMING: [(&str, &str, &str); 10] = [
    ("namespace", "HELM_NAMESPACE", "namespace"),
    ("kubeconfig", "", "kubeconfig"),
    ("kube-context", "HELM_KUBECONTEXT", "context"),
    ("kube-apiserver", "HELM_KUBEAPISERVER", "server"),
    ("kube-token", "HELM_KUBETOKEN", "token"),
    ("kube-as-user", "HELM_KUBEASUSER", "as"),
    ("kube-as-group", "HELM_KUBEASGROUPS", "as-group"),
    ("kube-ca-file", "HELM_KUBECAFILE", "certificate-authority"),
    ("kube-tls-server-name", "HELM_KUBETLS_SERVER_NAME", "tls-server-name"),
    ("kube-insecure-skip-tls-verify", "HELM_KUBEINSECURE_SKIP_TLS_VERIFY", "insecure-skip-tls-verify"),
];

fn globals() -> Table {
    (Table::default().and(Shape::List, "kube-as-group"))
        .and(Shape::Single, "n|namespace kubeconfig kube-context kube-apiserver kube-token kube-as-user kube-ca-file")
        .and(Shape::Single, "kube-tls-server-name burst-limit qps color colour content-cache")
        .and(Shape::Single, "registry-config repository-cache repository-config")
        .and(Shape::Switch, "kube-insecure-skip-tls-verify debug h|help")
}

pub(super) fn read(words: &[String], variables: Variables<'_>) -> Outcome {
    let Some((at, name)) = find_command(&globals(), words, &DELETING)? else { return Ok(None) };
    let table = (globals().and(Shape::Optional, "dry-run wait"))
        .and(Shape::Single, "cascade description history-max server-side timeout")
        .and(Shape::Switch, "no-hooks");
    let table = match name.as_str() {
        // helm itself says what these lead to, so kin only has to know a value from a flag.
        "upgrade" => table.and(Shape::Switch, "i|install atomic rollback-on-failure").and(
            Shape::List,
            "f|values set set-file set-json set-literal set-string l|labels o|output post-renderer post-renderer-args \
             repo version username password keyring ca-file cert-file key-file",
        ),
        "rollback" => {
            table.and(Shape::Switch, "cleanup-on-fail force force-conflicts force-replace recreate-pods wait-for-jobs")
        }
        _ if DELETING.contains(&name.as_str()) => table.and(Shape::Switch, "ignore-not-found keep-history"),
        _ => return Ok(None),
    };
    let mut parts = table.split(&[&words[..at], &words[at + 1..]].concat());
    if name == "upgrade" {
        parts.strangers.clear();
    }
    parts.check()?;
    if parts.is_on("help") || parts.is_dry_run() || parts.operands.is_empty() {
        return Ok(None);
    } else if variables("HELM_DRIVER").is_some_and(|driver| driver == "sql") {
        return Err("HELM_DRIVER keeps the releases outside the cluster".into());
    }
    let (act, arguments) = match name.as_str() {
        // It would undo the dry run that kin asks for.
        "upgrade" if parts.last("dry-run").is_some() => return Err("the line turns --dry-run off".into()),
        "upgrade" if parts.is_on("atomic") || parts.is_on("rollback-on-failure") => {
            (Act::Upgrade, vec!["--rollback-on-failure".into()])
        }
        "upgrade" => (Act::Upgrade, Vec::new()),
        "rollback" => (rollback(&parts)?, vec!["--rollback".into()]),
        _ => (Act::Delete, uninstall(&parts)),
    };
    let values = parts.flags.iter().filter_map(|(_, value)| value.as_ref()).chain(&parts.operands);
    let inputs = values.flat_map(|value| value.split([',', '='])).map(String::from).collect();
    Ok(Some(Deletion { act, arguments, aim: aim(&parts, variables)?, inputs, skips_hooks: parts.is_on("no-hooks") }))
}

fn uninstall(parts: &Parts) -> Vec<String> {
    // helm takes any other word for background.
    let policy = parts.value("cascade").filter(|policy| matches!(*policy, "orphan" | "foreground"));
    let releases = parts.operands.iter().map(|name| format!("releases.helm.sh/{name}"));
    policy.map(|policy| format!("--cascade={policy}")).into_iter().chain(releases).collect()
}

fn rollback(parts: &Parts) -> Result<Act, String> {
    let revision = parts.operands.get(1).map(|number| number.parse::<u64>()).transpose();
    let revision = revision.map_err(|_| "the revision is no number")?.filter(|&number| number != 0);
    // An empty value too is handed on, for it outranks a variable.
    let aiming = parts.flags.iter().filter(|(name, _)| AIMING.iter().any(|(flag, ..)| flag == name));
    let globals = aiming.map(|(name, value)| format!("--{name}={}", value.as_deref().unwrap_or_default())).collect();
    Ok(Act::Rollback { release: parts.operands[0].clone(), revision, globals })
}

fn aim(parts: &Parts, variables: Variables<'_>) -> Result<Aim, String> {
    let mut renamed = Parts::default();
    for (flag, variable, name) in AIMING {
        let given = parts.flags.iter().filter(|(given, _)| given == flag).filter_map(|(_, value)| value.clone());
        let mut values: Vec<String> = given.collect();
        if let Some(default) = (values.is_empty() && !variable.is_empty()).then(|| variables(variable)).flatten() {
            values = match name {
                "as-group" => default.split(',').map(String::from).collect(),
                "insecure-skip-tls-verify" => vec![truth(&default).unwrap_or(false).to_string()],
                _ => vec![default],
            };
        }
        renamed.flags.extend(values.into_iter().map(|value| (name.to_owned(), Some(value))));
    }
    Aim::of(&renamed)
}
