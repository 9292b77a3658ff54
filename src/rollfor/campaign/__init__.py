"""The folder, the ledger and the single transaction over both."""
