apiVersion: v1
kind: Service
metadata:
  name: airlock-gateway
spec:
  ports:
    - {name: otlp-grpc, port: 4317, targetPort: otlp-grpc}
    - {name: otlp-http, port: 4318, targetPort: otlp-http}
---
# Names the pods. Their own metrics have no authentication, so they are kept off the service that gets exposed.
apiVersion: v1
kind: Service
metadata:
  name: airlock-gateway-pods
spec:
  clusterIP: None
  ports:
    - {name: metrics, port: 8888, targetPort: metrics}
