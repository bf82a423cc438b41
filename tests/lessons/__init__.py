"""What pyreg says about a fit: its meaning, the work behind it, and simulations."""
