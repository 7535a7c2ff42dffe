"""The modelling core of foodrisk. It never imports Streamlit."""
