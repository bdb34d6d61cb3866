from chalkstep.hosts.streamlit.home import home_page

home_page()
