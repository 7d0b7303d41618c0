"""Compares pictures, checks them for print, and vectorises them. It knows no session."""
