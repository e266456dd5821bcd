# For every pod: only metrics come in, and only the usual ports of what Tidings calls go out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tidings
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: tidings }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { tidings/monitoring: "true" }
      ports: [{ port: admin }]
  egress:
    - ports:
        - { port: 53, protocol: UDP }
        - { port: 53 }
        - { port: 443 } # S3, push, webhooks and an outside issuer
        - { port: 465 } # Mail
        - { port: 587 }
        - { port: 4318 } # Traces
        - { port: 6379 } # Redis
        - { port: 7687 } # Neo4j
        - { port: 8983 } # Solr
        - { port: 27017 } # MongoDB
        - { port: 61613, endPort: 61614 } # ActiveMQ
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tidings-gateway
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: gateway }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: { tidings/ingress: "true" }
      ports: [{ port: http }]
  egress:
    - to:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: subgraphs }
      ports: [{ port: 7480 }]
---
# A subgraph has no rate or cost limit, so only gateways may call it.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: tidings-subgraphs
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/component: subgraphs }
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/component: gateway }
      ports: [{ port: http }]
