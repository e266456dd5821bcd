# Faces the public: the API, sockets, uploads and media.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tidings-gateway
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
  template:
    metadata:
      labels: { app.kubernetes.io/component: gateway }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: gateway }
      containers:
        - name: tidings
          image: tidings
          args:
            - serve
            - --roles=gateway
            - --subgraph=users=http://tidings-subgraphs/subgraphs/users
            - --subgraph=social=http://tidings-subgraphs/subgraphs/social
            - --subgraph=media=http://tidings-subgraphs/subgraphs/media
            - --subgraph=feed=http://tidings-subgraphs/subgraphs/feed
            - --subgraph=search=http://tidings-subgraphs/subgraphs/search
            - --subgraph=notifications=http://tidings-subgraphs/subgraphs/notifications
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: tidings-gateway
spec:
  selector: { app.kubernetes.io/component: gateway }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tidings-gateway
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: tidings-gateway }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } }
  behavior:
    scaleDown: # Each pod that goes has its streams resume on the others.
      policies: [{ type: Pods, value: 1, periodSeconds: 300 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tidings-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: gateway }
