"""What can stand in for an ingredient?"""
