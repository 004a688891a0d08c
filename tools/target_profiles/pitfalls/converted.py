"""x"""
PIR=[]
DESC=[]
