# A gateway, and a Job that sends to it. docs/fleet.md lists what to fill in and the secrets to create.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - gateway
  - job
