# The three roles. An overlay adds the ConfigMap tidings, as ../example does.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [gateway.yaml, subgraphs.yaml, worker.yaml, network.yaml]
patches:
  - { path: pod.yaml, target: { kind: Deployment } }
labels:
  - pairs: { app.kubernetes.io/name: tidings }
    includeSelectors: true
