apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: airlock-gateway
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {app.kubernetes.io/name: airlock-gateway}
