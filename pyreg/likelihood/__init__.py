"""Logit, probit and Poisson in the user's terms: their response, their fit and their tests."""
