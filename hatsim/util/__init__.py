"""Errors, files, text, specs, parameters, plugins and extras: helpers that know no game."""
