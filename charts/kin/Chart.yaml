apiVersion: v2
name: kin
description: A page and an API that say who owns a Kubernetes object, and what goes with it if it is deleted
type: application
version: 0.1.0
appVersion: 0.1.0
# The first release in which a preStop hook can sleep without a shell.
kubeVersion: ">=1.30.0-0"
