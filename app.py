import streamlit as st

from chalkstep.hosts.streamlit import pages, server

app = st.App(
    pages.show_current,
    routes=server.routes(),
    middleware=server.middleware(),
    lifespan=server.lifespan,
)
