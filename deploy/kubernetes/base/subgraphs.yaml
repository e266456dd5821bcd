# All six subgraphs. To scale one alone, copy this file and give the gateway that service's URL.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tidings-subgraphs
spec:
  selector:
    matchLabels: { app.kubernetes.io/component: subgraphs }
  template:
    metadata:
      labels: { app.kubernetes.io/component: subgraphs }
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/component: subgraphs }
      containers:
        - name: tidings
          image: tidings
          args:
            - serve
            - --roles=users,social,media,feed,search,notifications
          resources:
            requests: { cpu: 500m, memory: 512Mi }
            limits: { memory: 2Gi }
---
apiVersion: v1
kind: Service
metadata:
  name: tidings-subgraphs
spec:
  selector: { app.kubernetes.io/component: subgraphs }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: tidings-subgraphs
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: tidings-subgraphs }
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
  name: tidings-subgraphs
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/component: subgraphs }
