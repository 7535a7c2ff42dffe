"""What kind of product is a label from, and what does not belong?"""
