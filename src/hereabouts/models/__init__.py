"""Pretrained networks: download, graph, runtime."""
