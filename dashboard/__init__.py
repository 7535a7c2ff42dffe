"""The Streamlit front of foodrisk."""
