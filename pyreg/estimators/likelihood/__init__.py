"""Fits by maximum likelihood: logit, probit and Poisson."""
