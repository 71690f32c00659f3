"""Every mix of some bots at one table, and which of them survive."""
