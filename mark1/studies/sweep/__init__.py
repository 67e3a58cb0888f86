"""Any scenario keys × seeds. Nothing here knows one model from another."""
