"""What a fit says about its variables: sentences, changes, marginal effects and predictions."""
