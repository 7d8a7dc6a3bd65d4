"""`beanchain mcp`: one ledger, served to an assistant by the Model Context Protocol.

server    the protocol, through the official SDK
worker    runs the calls one at a time, and stops a cancelled one
tools     what can be called, and `schemas` its arguments in JSON Schema
session   the open ledger, and the results that a later call may build on
names     the ledger's names that some words may mean
bounds    a result cut to a size that clients take
"""
