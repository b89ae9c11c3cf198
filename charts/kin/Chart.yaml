apiVersion: v2
name: kin
description: A page and an API that trace the ownership of Kubernetes objects and preview deletions
type: application
version: 0.1.0
appVersion: 0.1.0
# The first release in which a preStop hook can sleep without a shell.
kubeVersion: ">=1.30.0-0"
