# One site. Copy this folder, and put in your own image, host and servers.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tidings
resources: [namespace.yaml, ../base, ingress.yaml]
images:
  - { name: tidings, newName: example/tidings, newTag: v1.0.0 }
configMapGenerator: # Its name has a hash, so a change restarts the pods.
  - { name: tidings, files: [tidings.toml] }
