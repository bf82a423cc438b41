"""Choosing lags, forecasting, and testing for unit roots and cointegration."""
