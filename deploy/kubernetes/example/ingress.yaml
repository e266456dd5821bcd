# docs/deploy.md says what the controller must allow.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tidings
spec:
  tls:
    - { hosts: [social.example.org], secretName: tidings-tls }
  rules:
    - host: social.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: tidings-gateway, port: { name: http } }
